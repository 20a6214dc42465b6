from mindspore import Parameter, Tensor, nn

class Schedule(nn.learning_rate_schedule.LearningRateSchedule):
    def construct(self, step):
        try:  # error: MS303
            return 0.1 / step
        except ZeroDivisionError:
            return 0.1


weight = Parameter(Tensor([1.0]), name="weight")
nn.Adam([weight], Schedule())((Tensor([1.0]),))
