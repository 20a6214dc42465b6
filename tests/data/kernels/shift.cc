// The "aot" kernels that examples name as ./shift.so. Each rotates a float32 vector.
#include <string>
#include <vector>

// The leading virtual methods of MindSpore's AotExtra, through which a kernel reads attributes.
struct Extra {
  virtual ~Extra();
  virtual bool Has(std::string);
  virtual bool Bool(std::string);
  virtual long Int(std::string);
  virtual float Float(std::string);
  virtual std::string Str(std::string);
  virtual std::vector<long> Ints(std::string);
};

static int Rotate(void **io, long size, long by) {
  for (long i = 0; i < size; i++) ((float *)io[1])[(i + by) % size] = ((float *)io[0])[i];
  return 0;
}

extern "C" int Shift(int, void **io, int *, long **shapes, const char **, void *, Extra *extra) {
  return Rotate(io, shapes[0][0], extra->Int("shift"));
}

extern "C" int ShiftBy(int, void **io, int *, long **shapes, const char **, void *, Extra *extra) {
  return Rotate(io, shapes[0][0], extra->Ints("shifts")[0]);
}
