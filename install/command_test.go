//go:build unix

package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"coco/internal/agent"
	"coco/internal/agent/registry"
)

const (
	testPayload = `{"prompt":"it's $HOME; echo no"}`
	// Each stands in for coco.
	workingCoco  = "#!/bin/sh\necho \"$* $(cat)\"\n"
	crashingCoco = "#!/bin/sh\necho panic >&2\nexit 2\n"
)

// launch is one way in which a client starts an entry.
type launch struct {
	shell string
	// wrap puts the payload into the line, as Cursor does. Without it, the payload is on standard input.
	wrap func(command string) string
}

func withHereDocument(command string) string { return command + " <<'END'\n" + testPayload + "\nEND" }

func withPipeline(command string) string {
	return "'" + strings.ReplaceAll(testPayload, "'", "''") + "' | & { $input | " + command + " }"
}

// writtenCommand is a command that install can write, and where it must reach coco.
type writtenCommand struct {
	text, args string
	launches   []launch
}

// writtenCommands has one of each shape: between agents only the arguments differ.
func writtenCommands(binary string) map[string]writtenCommand {
	posix, powerShell := []launch{{shell: "sh"}, {shell: "bash"}, {shell: "zsh"}}, []launch{{shell: "pwsh"}}
	appended := append([]launch{{"sh", withHereDocument}, {"bash", withHereDocument}}, posix...)
	everywhere := append([]launch{{shell: "pwsh"}, {"pwsh", withPipeline}}, appended...)
	commands := map[string]writtenCommand{}
	add := func(text, args string, launches []launch) {
		shape := strings.ReplaceAll(text, args, "")
		if text != "" && len(launches) > len(commands[shape].launches) {
			commands[shape] = writtenCommand{text, args, launches}
		}
	}
	for _, setup := range registry.Setups() {
		if setup.Plugin != nil {
			continue
		}
		for _, system := range []string{"linux", "windows"} {
			for _, path := range []string{"", binary} {
				args := "hook " + setup.Name
				entry := setup.EntryFor(agent.HookEvent{}, entryCommandOn(system, setup, path, args))
				if len(entry.Hooks) > 0 {
					entry = entry.Hooks[0]
				}
				add(entry.Bash, args, posix)
				add(entry.PowerShell, args, powerShell)
				switch {
				case setup.UsesCmd: // the tests under Wine run its other half
					add(entry.Command, args, posix)
				case path == "" || system == "windows":
					add(entry.Command, args, everywhere)
				case setup.InputAppended:
					add(entry.Command, args, appended)
				default:
					add(entry.Command, args, posix)
				}
			}
		}
	}
	return commands
}

func TestEveryEntryRunsInItsShells(t *testing.T) {
	for state, script := range map[string]string{"present": workingCoco, "crashing": crashingCoco, "absent": ""} {
		t.Run(state, func(t *testing.T) {
			t.Parallel()
			home := t.TempDir()
			// An entry with a path must use it; one without finds coco on PATH.
			binary := filepath.Join(home, "it's my $bin (x86) `“", "coco")
			for _, path := range []string{binary, filepath.Join(home, "bin", "coco")} {
				if script != "" {
					writeScript(t, path, script)
				}
			}
			for _, command := range writtenCommands(binary) {
				want, path := "", "/usr/bin:/bin"
				if script == workingCoco {
					want = command.args + " " + testPayload + "\n"
				}
				if !strings.Contains(command.text, "x86") {
					path = filepath.Join(home, "bin") + ":" + path
				}
				for _, how := range command.launches {
					t.Run(how.shell, func(t *testing.T) {
						if got := how.run(t, command.text, "HOME="+home, "PATH="+path); got != want {
							t.Errorf("%s\nprinted %q, want %q", command.text, got, want)
						}
					})
				}
			}
		})
	}
}

// run fails the test unless the command exits 0, and returns all that it printed.
func (l launch) run(t *testing.T, command string, env ...string) string {
	t.Helper()
	shell, err := exec.LookPath(l.shell)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	}
	if err != nil {
		t.Skip(err)
	}
	input := testPayload
	if l.wrap != nil {
		command, input = l.wrap(command), ""
	}
	// The usual folders may hold this machine's own coco.
	command = strings.ReplaceAll(command, ":/usr/local/bin:/opt/homebrew/bin", "")
	run := exec.Command(shell, "-c", command)
	run.Env = append([]string{"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off"}, env...)
	run.Stdin = strings.NewReader(input)
	output, err := run.CombinedOutput()
	if err != nil {
		t.Errorf("in %s, %s\nended with %v", l.shell, command, err)
	}
	return string(output)
}

func writeScript(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
}

func TestAShownEntryIsTheCallAlone(t *testing.T) {
	for system, folder := range map[string]string{"linux": "it's my hook $bin", "windows": "bin"} {
		binary := filepath.Join(t.TempDir(), folder, "coco")
		writeScript(t, binary, workingCoco)
		command := eventCommand(system, registry.Setups()[0], agent.HookEvent{Shown: true}, binary).Native
		if !isGenerated(command) || namedBinary(command) != binary || strings.Contains(command, ";") {
			t.Errorf("%s holds shell code, or is not known as coco's", command)
		}
		for _, how := range []launch{{shell: "sh"}, {"bash", withHereDocument}} {
			if got := how.run(t, command, "PATH=/usr/bin:/bin"); got != "hook claude --direct "+testPayload+"\n" {
				t.Errorf("%s\nprinted %q", command, got)
			}
		}
	}
	for _, theirs := range []string{"/bin/coco hook claude", "coco hook claude --direct", "/bin/nice coco hook claude --direct", "/bin/coco hook claude >>log --direct"} {
		if isGenerated(theirs) {
			t.Errorf("%s is taken for coco's", theirs)
		}
	}
}

func TestCocoKnowsItsOwnCommands(t *testing.T) {
	for _, binary := range []string{"/opt/coco", "/it's my $bin/\"coco\""} {
		for _, command := range writtenCommands(binary) {
			if !isGenerated(command.text) {
				t.Errorf("not known as coco's: %s", command.text)
			}
			if got := namedBinary(command.text); strings.Contains(command.text, "[ -x") && got != binary {
				t.Errorf("%s\nnames %q, want %q", command.text, got, binary)
			}
		}
	}
}

// On Windows lefthook runs `sh -c "LINE"`, with nothing escaped.
func TestLefthookLineNeedsNoDoubleQuotes(t *testing.T) {
	ws := scratchRepository(t)
	binary := filepath.Join(t.TempDir(), "my * tools", "coco")
	writeScript(t, binary, "#!/bin/sh\necho \"said  *\n$*\"\n")
	writeScript(t, filepath.Join(ws.CommonDir, binaryPointer), binary+"\n")
	line := lefthookLine("post-checkout", " a b 1")
	run := exec.Command("sh", "-c", line)
	run.Dir = ws.Root
	output, err := run.CombinedOutput()
	if want := "said  *\nhook git post-checkout a b 1\n"; err != nil || string(output) != want || strings.Contains(line, `"`) {
		t.Errorf("%s\nprinted %q (%v), want %q", line, output, err, want)
	}
}
