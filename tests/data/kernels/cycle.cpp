// The definition of an Ascend C operator. It is only read, never compiled.
#include "register/op_def_registry.h"

namespace ops {
class Cycle : public OpDef {
public:
    explicit Cycle(const char *name) : OpDef(name)
    {
        this->Input("x")
            .ParamType(REQUIRED)
            .DataType({ge::DT_FLOAT16, ge::DT_FLOAT})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND});
        // this->Attr("steps").Int();
        this->Attr("steps").ListInt();
        Output("y").DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        OpAICoreConfig config;
        config.Input("x").ParamType(REQUIRED);
        this->AICore().AddConfig("ascend910b", config);
    }
};

OP_ADD(Cycle);
}
