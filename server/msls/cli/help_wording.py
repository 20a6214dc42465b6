"""What `--help` says."""

from __future__ import annotations

from msls.text.language import Text

DESCRIPTION = Text(
    "Finds faults in MindSpore code. With no command, it is a language server.",
    "查找 MindSpore 代码中的问题。不带命令时作为语言服务器运行。",
)
EPILOG = Text(
    "With --verify SCRIPT, what follows -- is the script's own arguments. "
    "Exit status: 0 clean, 1 an error or a warning, 2 the job could not be done.",
    "使用 --verify SCRIPT 时，-- 之后是脚本自己的参数。"
    "退出状态：0 没有问题，1 有错误或警告，2 无法完成。",
)

GENERAL = Text("general", "通用")
COMMANDS = Text("commands", "命令")
TARGET = Text("what the code runs on", "代码的运行环境")
RULES = Text("what to report", "报告哪些问题")
OLD = Text("living with old findings", "处理已有的问题")
FIXES = Text("fixes", "修复")
RUNNING = Text(
    "with --verify, --shapes or --read-host", "与 --verify、--shapes 或 --read-host 连用"
)
OTHER = Text("output and speed", "输出与速度")

# By the name under which an option's value is kept.
OPTIONS = {
    "help": Text("show this help", "显示本帮助"),
    "version": Text("show the version of msls", "显示 msls 的版本"),
    "paths": Text(
        "files, notebooks and folders (default: .)", "文件、Notebook 和文件夹（默认：.）"
    ),
    "check": Text("analyse files, notebooks and folders", "分析文件、Notebook 和文件夹"),
    "verify": Text(
        "run a script or one Cell on real MindSpore", "在真实的 MindSpore 上运行脚本或单个 Cell"
    ),
    "shapes": Text(
        "show each layer's output shape, or a data set's columns, without running anything",
        "不运行代码，显示每层的输出形状或数据集的各列",
    ),
    "explain": Text(
        "show the page of a rule; with -, explain a MindSpore log on standard input",
        "显示规则的说明；写 - 则解释标准输入中的日志",
    ),
    "read_host": Text(
        "read the release and the API of --host over ssh, and keep them for checking",
        "通过 ssh 读取 --host 的版本和 API，供检查使用",
    ),
    "stdio": Text("be a language server (the default)", "作为语言服务器运行（默认）"),
    "mindspore_version": Text(
        "such as 2.3.1 (default: the host's, the installed one, the pinned one, the newest)",
        "如 2.3.1（默认依次取：远程主机的、已安装的、项目锁定的、最新的）",
    ),
    "upgrade_from": Text(
        "with --check, report only what breaks or silently changes since that release",
        "与 --check 连用，只报告该版本之后失效或悄然改变的用法",
    ),
    "mode": Text("default: auto, what the code sets", "默认：auto，即代码所设置的模式"),
    "device_target": Text("default: what the code selects", "默认：代码所选择的设备"),
    "python": Text("the project's interpreter or environment", "项目的解释器或环境"),
    "select": Text(
        "codes, prefixes or names, with commas between", "规则的代码、前缀或名称，以逗号分隔"
    ),
    "ignore": Text("rules to leave out", "要排除的规则"),
    "exclude": Text("files and folders to leave out", "要排除的文件和文件夹"),
    "show_information": Text("list information in text output too", "文本输出中也列出提示信息"),
    "statistics": Text(
        "count the findings of each rule, and their fixes", "按规则统计问题及其修复的数量"
    ),
    "baseline": Text("leave out the findings that this file records", "不报告该文件中已记录的问题"),
    "no_baseline": Text("ignore the `baseline` setting", "忽略 `baseline` 设置"),
    "write_baseline": Text("record today's findings, and exit 0", "记录当前的问题，并以 0 退出"),
    "add_noqa": Text(
        "add a `# noqa` comment to each line with a finding", "在每个有问题的行上添加 `# noqa` 注释"
    ),
    "fix": Text("apply safe fixes", "应用安全的修复"),
    "unsafe_fixes": Text(
        "with --fix or --diff, also those that need a look",
        "与 --fix 或 --diff 连用，包括需要确认的修复",
    ),
    "diff": Text("show the fixes, and write nothing", "只显示修复，不写入文件"),
    "input": Text(
        "once for each input: 2,3,224,224 or N,128:int32, where a name is a dynamic axis",
        "每个输入写一次：2,3,224,224 或 N,128:int32，名字表示动态轴",
    ),
    "steps": Text(
        "rehearse a script: N batches in each pass over a data set, and a few epochs",
        "演练脚本：每遍数据集只取 N 个批次，只跑几轮",
    ),
    "timeout": Text("how long a run may take", "一次运行的时间上限"),
    "allow_unprotected": Text(
        "run even if a folder of the project cannot be protected from the code",
        "即使项目的某个文件夹无法得到保护，也照样运行",
    ),
    "device_id": Text("the NPU or GPU to run on", "在哪张 NPU 或 GPU 上运行"),
    "host": Text("run on this host, over ssh", "通过 ssh 在该主机上运行"),
    "ssh_config": Text("the configuration file for ssh", "ssh 的配置文件"),
    "remote_python": Text("the interpreter on the host", "远程主机上的解释器"),
    "remote_setup": Text(
        "a shell command to run first on the host, as for CANN",
        "先在远程主机上执行的 shell 命令，如配置 CANN",
    ),
    "format": Text("default: text", "默认：text"),
    "language": Text("default: that of the locale", "默认：跟随系统区域设置"),
    "no_cache": Text("neither read nor write the cache", "不读也不写缓存"),
    "jobs": Text(
        "processes to use (default: one for each core, up to 8)",
        "进程数（默认：每个核心一个，最多 8 个）",
    ),
}
