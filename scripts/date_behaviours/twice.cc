// An "aot" kernel that doubles a float32 vector, and infers its own shape.
#include <vector>

extern "C" std::vector<long> TwiceInferShape(int *, long **shapes, void *) { return {shapes[0][0]}; }

extern "C" int Twice(int, void **io, int *, long **shapes, const char **, void *, void *) {
  for (long i = 0; i < shapes[0][0]; i++) ((float *)io[1])[i] = 2 * ((float *)io[0])[i];
  return 0;
}
