package rig

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// exited appears on the screen once the client has quit.
const exited = "the client has exited"

const (
	// screenTimeout is generous: it is there to name a hang, not to time anything.
	screenTimeout = 90 * time.Second
	// keyPause comes before all input. Clients ignore keys just after a dialog
	// opens, and take quick input for a paste, in which Enter is only a new line.
	keyPause = 700 * time.Millisecond
)

// Terminal is an interactive client, running under a tmux server of its own.
type Terminal struct {
	project      *Project
	script       *script
	tmux, socket string
	env          []string
}

// Start opens a client's interactive interface, with its permission prompts
// left as they come. Wait for its input line before typing.
func (p *Project) Start(c *Client, s Session) *Terminal {
	p.t.Helper()
	p.Prepare(c)
	client := p.clients[c]
	start := []string{client.executable}
	if s.Through != nil {
		p.Expose(c)
		start = s.Through
	}
	term := &Terminal{script: client.model.play(s), env: slices.Concat(client.env, s.Env)}
	return p.open(term, s.Dir, slices.Concat(start, s.Args, s.resumeArgs(c)))
}

// InTerminal runs a shell script in a terminal, as the person would.
func (p *Project) InTerminal(script string) *Terminal {
	p.t.Helper()
	return p.open(new(Terminal), "", []string{"sh", "-c", script})
}

func (p *Project) open(term *Terminal, dir string, command []string) *Terminal {
	p.t.Helper()
	p.terminals++
	term.project, term.tmux = p, p.hostProgram("tmux")
	term.socket = filepath.Join(p.root, "tmux-"+strconv.Itoa(p.terminals))
	// The shell outlives the command so that its last screen can still be read.
	term.command(slices.Concat(
		[]string{"new-session", "-d", "-x", "160", "-y", "100", "-c", p.Path(dir)},
		[]string{"sh", "-c", `trap : INT; "$@"; echo ` + exited + `; exec cat`, "sh"}, command,
	)...)
	p.t.Cleanup(func() { term.command("kill-server") })
	return term
}

// Screen returns the text now on the screen.
func (term *Terminal) Screen() string {
	term.project.t.Helper()
	return term.command("capture-pane", "-p", "-J")
}

// WaitFor returns once the screen matches a regular expression.
func (term *Terminal) WaitFor(pattern string) {
	term.project.t.Helper()
	term.waitUntil("no "+strconv.Quote(pattern), regexp.MustCompile(pattern).MatchString)
}

// WaitUntilGone returns once the screen no longer shows a text.
func (term *Terminal) WaitUntilGone(text string) {
	term.project.t.Helper()
	term.waitUntil("still "+strconv.Quote(text), func(screen string) bool { return !strings.Contains(screen, text) })
}

func (term *Terminal) waitUntil(fault string, holds func(screen string) bool) {
	term.project.t.Helper()
	deadline := time.Now().Add(screenTimeout)
	for screen := term.Screen(); !holds(screen); screen = term.Screen() {
		if time.Now().After(deadline) {
			term.project.t.Fatalf("%s on the screen after %v:\n%s", fault, screenTimeout, strings.TrimSpace(screen))
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// Say types a line and submits it. It waits to see the line first, as a busy
// client would read it together with the Enter, and take both for a paste.
func (term *Terminal) Say(line string) {
	term.project.t.Helper()
	time.Sleep(keyPause)
	before := term.Screen()
	typed := line
	// tmux takes a final semicolon for the end of its own command.
	if body, found := strings.CutSuffix(line, ";"); found {
		typed = body + `\;`
	}
	term.command("send-keys", "-l", "--", typed)
	words := strings.Fields(line)
	last := words[len(words)-1] // the line may be wrapped
	term.waitUntil("no new "+strconv.Quote(last), func(screen string) bool { return screen != before && strings.Contains(screen, last) })
	term.Key("Enter")
}

// Key presses keys in turn, by their tmux names: Enter, Escape, Up, Tab, C-u.
// It pauses before each, and returns as soon as the last is pressed.
func (term *Terminal) Key(names ...string) {
	term.project.t.Helper()
	for _, name := range names {
		time.Sleep(keyPause)
		term.command("send-keys", name)
	}
}

// Requests returns what the model has received in this session so far.
func (term *Terminal) Requests() Requests { return term.script.received() }

func (term *Terminal) command(args ...string) string {
	p := term.project
	p.t.Helper()
	out := p.execute(p.Dir, term.env, term.tmux, slices.Concat([]string{"-u", "-f", "/dev/null", "-S", term.socket}, args)...)
	if out.ExitCode != 0 {
		p.t.Fatalf("tmux %q: %s", args, out)
	}
	return out.Stdout
}
