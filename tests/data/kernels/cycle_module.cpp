// What ops.CustomOpBuilder builds. Only the signatures matter.
#include <optional>
#include <string>
#include <vector>
#include "ms_extension/api.h"

namespace cycling {
ms::Tensor Cycle(const ms::Tensor &x, const std::vector<int64_t> &steps) { return x; }

class Scaling {
 public:
  static ms::Tensor Eval(const ms::Tensor &x, double factor) { return x; }
};

struct Padding {
  static ms::Tensor Eval(const ms::Tensor &x, int64_t width, const std::string &mode,
                         std::optional<int64_t> axis, bool both) {
    return x;
  }
};
}  // namespace cycling

PYBIND11_MODULE(MS_EXTENSION_NAME, m) {
  m.doc() = "Moves elements around";
  m.def("cycle", &cycling::Cycle, "Cycles the last axis");
  m.def("scale", PYBOOST_CALLER(1, cycling::Scaling::Eval));
  m.def("padded", &cycling::Padding::Eval, py::arg("x"), py::arg("width"),
        py::arg("mode") = "edge", py::arg("axis") = std::nullopt, py::arg("both") = false);
  m.def("count", [](const std::vector<ms::Tensor> &parts, int extra = 0) { return parts.size(); });
}
