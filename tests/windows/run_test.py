"""`culprit run`: what the command gets, what comes back, and what becomes of its processes."""
import re
import subprocess
import unittest

import harness

FAILURE = "nvcc fatal   : Unsupported gpu architecture 'compute_100'"
SIGNATURE = "nvcc-architecture-unsupported"


class RunTest(harness.WindowsTest):
    def setUp(self):
        super().setUp()
        self.tool = self.copy(harness.program("tool"), "tool.exe")
        self.run_line = f'"{harness.windows_path(harness.culprit)}" run'

    def typed(self, line):
        """Runs a command line exactly as it is written. The output ends with the whole exit status."""
        return self.execute(self.tool, "status", line)


class Arguments(RunTest):
    def test_arrive_whole(self):
        words = ["", "a b", 'say "hi"', "ends\\", "a b\\", '\\"', "*.exe", "%PATH%", "a&b", "项目 é😀", "--", "a\nb"]
        result = self.culprit("run", "--", self.tool, "arguments", *words)
        self.assertEqual(result.out, "".join(f"[{word}]" for word in words), result)

    def test_keep_their_quotes(self):
        self.assertIn(' line /p:A="b;c"\n', self.typed(f'{self.run_line} -- tool line /p:A="b;c"').out)

    def test_the_script_of_cmd_is_passed_on_as_written(self):
        self.copy(self.tool, "my tools/tool.exe")
        for script in ('"call "my tools\\tool" arguments "a b" && tool say c"',
                       '""my tools\\tool" arguments "a b" && tool say c"'):
            self.assertIn("[a b]c\n", self.typed(f"{self.run_line} -- cmd /c {script}").out)
        self.assertEqual(self.culprit("run", "cmd", "/c", 'tool arguments "a b" && tool say c').out, "[a b]c\n")

    def test_env_needs_no_program_and_ignores_case(self):
        result = self.culprit("run", "--", "env", "-u", "gone", "mixed=é", self.tool, "variable", "MIXED", "variable",
                              "GONE", variables={"Mixed": "old", "Gone": "1"})
        self.assertEqual(result.out, "é\n(unset)\n", result)

    def test_pathext_orders_the_kinds_and_path_comes_before_the_working_folder(self):
        self.copy(self.tool, "工具/both.exe")
        self.write("工具/both.cmd", "@echo script")
        self.write("both.bat", "@echo here")
        path = [self.folder / "工具"]
        self.assertEqual(self.culprit("run", "both", "say", "program", path=path).out, "program\n")
        self.assertEqual(self.culprit("run", "both").out.strip(), "here")
        result = self.culprit("run", "cmd", "/c", f"set PATHEXT=.CMD;.EXE&& {self.run_line} both", path=path)
        self.assertEqual(result.out.strip(), "script")

    def test_what_cannot_be_started(self):
        self.write("a.ps1", "")
        self.write("damaged.exe", "text")
        for name, status, reason in (("absent", 127, "no such program"), ("a.ps1", 126, "interpreter"),
                                     ("damaged.exe", 126, "(error ")):
            result = self.culprit("run", name)
            self.assertEqual(result.status, status, result)
            self.assertIn(reason, result.err)


class BatchFiles(RunTest):
    def setUp(self):
        super().setUp()
        self.script = self.write("my scripts (x86)/pass on.bat", "@tool.exe arguments %*\r\n@exit /b 5")

    def test_arguments_that_cmd_would_act_on_are_quoted(self):
        words = ["a&tool touch injected", "b|c", "<d>", "^e", "(f)", "!PATH!", "", "-DX=1;2", "C:\\a b\\", "plain"]
        result = self.culprit("run", "--", self.script, *words)
        self.assertEqual(result.out, "".join(f"[{word}]" for word in words), result)
        self.assertEqual(result.status, 5)
        self.assertFalse((self.folder / "injected").exists())

    def test_those_that_cannot_be_quoted_are_refused(self):
        for ending in ("", ". "):
            for word in ('"&tool touch injected&"', "%PATH%", "a\ntool touch injected"):
                result = self.culprit("run", "--", harness.windows_path(self.script) + ending, word)
                self.assertEqual((result.status, result.out), (126, ""), result)
                self.assertIn("would act on", result.err)
        self.assertFalse((self.folder / "injected").exists())


class Output(RunTest):
    def test_every_byte_passes_unchanged(self):
        data = (bytes(range(256)) + b"\r\n\x1a") * 12_000
        result = self.culprit("run", "--save-log", "日志", "--", self.tool, "copy", input=data)
        self.assertTrue(result.out_bytes == data)
        self.assertEqual((result.status, result.err), (0, ""))
        self.assertTrue((self.folder / "日志").read_bytes().startswith(data))

    def test_the_two_streams_stay_apart_or_in_order(self):
        steps = ["say", "1", "complain", "2"] * 50
        apart = self.culprit("run", self.tool, *steps)
        self.assertEqual((apart.out, apart.err), ("1\n" * 50, "2\n" * 50))
        # A batch file is read in the OEM code page, which may lack the letters of the program's path.
        self.write("together.bat", f"@%1 run tool {' '.join(steps)} 2>&1")
        together = self.execute("cmd", "/c", "together.bat", harness.windows_path(harness.culprit))
        self.assertEqual(together.out, "1\n2\n" * 50)

    def test_a_failure_is_diagnosed(self):
        result = self.culprit("run", self.tool, "complain", FAILURE, "exit", "3")
        self.assertEqual(result.status, 3)
        self.assertRegex(result.err, f"(?s)^nvcc fatal.*{SIGNATURE}")

    def test_a_reader_that_leaves_ends_the_command_quietly(self):
        with harness.start([harness.culprit, "run", self.tool, "flood"], self.folder) as process:
            process.stdout.read(100)
            process.stdout.close()
            self.assertEqual((process.wait(harness.PATIENCE), process.stderr.read()), (1, b""))


class Endings(RunTest):
    def test_all_32_bits_of_the_status_come_back(self):
        for status in ("0x00000100", "0x80004005", "0xFFFFFFFF", "0xC0000135"):
            self.assertIn(f"status {status}", self.typed(f"{self.run_line} tool exit {status}").out)

    def test_a_status_whose_low_byte_is_0_is_a_failure(self):
        self.assertEqual(self.report("run", "--", self.tool, "exit", "256")["outcome"], "OUTCOME_FAILED")

    def test_a_crash_is_named(self):
        finding = self.report("run", "--", self.tool, "crash")["findings"][0]
        self.assertEqual(finding["signature"], "fatal-signal")
        self.assertIn("0xC0000005, access violation", finding["evidence"][0]["text"])

    def test_the_loaders_statuses_are_named(self):
        for status, signature in (("0xC0000135", "dll-missing"), ("0xC0000139", "dll-procedure-missing"),
                                  ("0xC000007B", "dll-wrong-architecture"), ("0xC000001D", "illegal-instruction"),
                                  ("0xC00000FD", "fatal-signal"), ("0xC0000409", "fatal-signal"),
                                  ("0xE06D7363", "fatal-signal")):
            with self.subTest(status):
                finding = self.report("run", "--", self.tool, "exit", status)["findings"][0]
                self.assertEqual(finding["signature"], signature)

    @unittest.skipIf(harness.UNDER_WINE, "Wine does not pass the error mode on")
    def test_the_command_opens_no_error_dialog(self):
        program = harness.build(self.folder / "mode.exe", "#include <windows.h>\nint main() { return GetErrorMode(); }")
        self.assertEqual(self.culprit("run", program).status & 3, 3)


class Processes(RunTest):
    def test_a_daemon_lives_on_and_its_output_still_arrives(self):
        with harness.start([harness.culprit, "run", self.tool, "start", "tool await go say later"], self.folder) as run:
            self.assertEqual(run.wait(harness.PATIENCE), 0)
            self.write("go", "")
            self.assertEqual(run.stdout.read(), b"later\n")

    def test_all_of_them_end_when_culprit_is_killed(self):
        command = f'{self.run_line} tool status "tool hold lock touch ready await never"'
        result = self.execute(self.tool, "start", command, "await", "ready", "kill-last", "1", "await-free", "lock",
                              "say", "gone")
        self.assertEqual(result.out, "gone\n")

    def test_a_hang_is_ended_and_what_is_unseen_is_said(self):
        report = self.report("run", "--hang-after", "3", "--", self.tool, "status", "tool hold lock spin")
        self.assertEqual((self.last.status, report["findings"][0]["signature"]), (124, "command-hung"))
        self.assertEqual(re.findall(r"process \d+ (.*)", self.last.err)[:2], ["(tool): waits", "(tool): runs"])
        self.assertIn("does not show", " ".join(report["notes"]))
        self.assertNotIn("says what it waited for", self.last.err)
        self.execute(self.tool, "await-free", "lock")

    def test_a_command_that_prints_is_not_hung(self):
        result = self.culprit("run", "--hang-after", "3", "--", self.tool, *["say", "a", "sleep", "500"] * 9)
        self.assertEqual(result.status, 0, result)

    def test_the_watcher_sees_a_grandchilds_memory_and_modules(self):
        driver = harness.build(self.folder / "nvcuda.dll", "int unused;", "-shared")
        child = f'tool load "{harness.windows_path(driver)}" take 200 sleep 2000'
        report = self.report("run", "--", self.tool, "status", child, "exit", "1")
        facts = {fact["name"]: fact["value"] for fact in report["facts"]}
        self.assertEqual((facts["watch.used_gpu"], facts["watch.host_largest"]), ("1", "tool"))
        self.assertGreaterEqual(int(facts["watch.host_largest_mib"]), 200)
        self.assertNotIn("watch.host_kills", facts)


class Console(RunTest):
    def on_console(self, line, *texts_and_keys, columns=100):
        shown = self.execute(harness.program("terminal"), str(columns), line, *texts_and_keys).out
        return re.sub(r"\x1b\[\d*C", " ", re.sub(r"\x1b\[(\?25[hl]|K)", "", shown))

    def test_the_command_has_a_console_with_the_usual_code_page(self):
        usual = re.search(r"console 1, code page \d+", self.on_console("tool console"))[0]
        self.on_console(f"{self.run_line} --save-log log -- tool console")
        self.assertEqual((self.folder / "log").read_text().strip(), usual)

    def test_the_log_has_whole_lines_and_no_painting(self):
        lines = ["第一 é", "", "  indented", " ".join(f"word{number}" for number in range(60)), *map(str, range(70))]
        self.on_console(f"{self.run_line} --save-log log -- tool " + " ".join(f'say "{line}"' for line in lines))
        self.assertEqual((self.folder / "log").read_text(encoding="utf-8").splitlines(), lines)

    def test_a_wrapped_failure_is_diagnosed_in_colour(self):
        shown = self.on_console(f'{self.run_line} tool complain "在 {FAILURE}" exit 3', columns=45)
        self.assertIn(SIGNATURE, shown)
        self.assertIn("在", shown.split(SIGNATURE)[1])
        self.assertRegex(shown, r"\x1b\[[\d;]*31m")
        self.assertIn("status 0x00000003", shown)

    def test_keys_reach_the_command(self):
        self.on_console(f"{self.run_line} --save-log log -- tool say name? read", "name?", "Ada\r")
        self.assertIn("got Ada", (self.folder / "log").read_text())

    def test_ctrl_c_ends_the_command_without_a_report(self):
        inner = f"{self.run_line} --format json --output report.json -- tool handle-ctrl-c say ready await never"
        for through_pipes in ([], ["no-input"]):
            with self.subTest(through_pipes):
                line = subprocess.list2cmdline(["tool", "ignore-ctrl-c", *through_pipes, "status", inner])
                self.assertRegex(self.on_console(line, "ready", "\x03"), "(?s)cleaned up.*status 0x00000007")
                self.assertFalse((self.folder / "report.json").exists())

    def test_a_daemon_outlives_culprit(self):
        inner = f'{self.run_line} tool start "tool await go say later touch done"'
        line = subprocess.list2cmdline(["tool", "status", inner, "touch", "go", "await", "done", "sleep", "1000"])
        self.assertRegex(self.on_console(line), "(?s)status 0x00000000.*later")

    def test_the_last_screen_of_a_hung_command_is_in_the_log(self):
        self.on_console(f"{self.run_line} --hang-after 3 --save-log log -- tool say before await never")
        self.assertRegex((self.folder / "log").read_text(), "^before\nculprit: the command printed nothing")

    def test_a_program_that_cannot_start_is_reported(self):
        self.write("damaged.exe", "text")
        self.assertIn("status 0x0000007E", self.on_console(f"{self.run_line} damaged.exe"))
