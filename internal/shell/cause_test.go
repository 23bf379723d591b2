package shell

import "testing"

func TestCauses(t *testing.T) {
	cause := func(output string) uint32 { return Failure(output, "/tmp/repo").Cause }
	for _, same := range [][2]string{
		{"--- FAIL: TestA (0.01s)\nFAIL\tpkg\t0.312s", "--- FAIL: TestA (1.20s)\nFAIL\tpkg\t1m2.5s"},
		{"1 failed in 0.12 seconds", "1 failed in 1 second"},
		{"Time: 812 ms", "Time: 1.204 s"},
		{"<Foo object at 0x7f3a2c>", "<Foo object at 0x7f9b10>"},
		{"goroutine 18 [running]: +0x1d", "goroutine 7 [running]: +0x2f"},
		{"open /tmp/pytest-12/test_a0/x: denied", "open /tmp/pytest-13/test_a0/x: denied"},
		{"/var/folders/ab/T/tmpq1w2/a.py", "/var/folders/ab/T/tmpzzzz/a.py"},
		{`C:\Users\a\AppData\Local\Temp\x1\a.exe`, `C:\Users\a\AppData\Local\Temp\y2\a.exe`},
		{"2026-03-10T12:00:01.5Z refused", "2026-03-11T09:30:59.123Z refused"},
		{"2026/03/10 12:00:01 dial tcp 127.0.0.1:54321: refused", "2026/03/10 12:00:09 dial tcp 127.0.0.1:41000: refused"},
		{"(node:4121) Error, pid=77", "(node:98) Error, pid=1234"},
		{"request 123e4567-e89b-12d3-a456-426614174000 failed", "request 00000000-e89b-42d3-a456-aaaaaaaaaaaa failed"},
		{"\x1b[31mFAIL\x1b[0m a\r\n", "FAIL a\n"},
		{"Exit code 1\nboom", "Exit code 2\nboom"},
	} {
		if cause(same[0]) != cause(same[1]) {
			t.Errorf("one cause was taken for two: %q and %q", same[0], same[1])
		}
	}
	for _, different := range [][2]string{
		{"3 failed, 7 passed", "2 failed, 8 passed"},
		{"want 5, got 4", "want 5, got 3"},
		{"a.go:12:3: undefined: x", "a.go:40:3: undefined: x"},
		{"/tmp/repo/a.go: syntax error", "/tmp/repo/b.go: syntax error"},
		{"HTTP 404", "HTTP 500"},
		{"not ready, attempt 1", "not ready, attempt 2"},
	} {
		if cause(different[0]) == cause(different[1]) {
			t.Errorf("%q and %q were taken for one cause", different[0], different[1])
		}
	}
}
