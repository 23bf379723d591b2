// Package hooks is what agents and git call: one event in, at most one reply out.
//
// A hook never blocks. Whatever happens it exits 0 and is done by its deadline;
// a fault goes to a log that `coco doctor` reads. An agent's event is applied
// to its session under a short lock, each observer looks at the result and may
// queue a notice, and anything slow runs after the lock is released.
package hooks

import (
	"errors"
	"fmt"
	"io"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"coco/internal/agent"
	"coco/internal/clock"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
)

const (
	deadline         = 500 * time.Millisecond
	snapshotDeadline = 4 * time.Second
	// lastWords is the time before a deadline that is kept for the reply.
	lastWords = 60 * time.Millisecond
)

// Run handles `coco hook <args>` and returns by the deadline. The process must
// then exit, which ends whatever is still under way.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) {
	signal.Ignore(syscall.SIGPIPE) // a client that has stopped listening is no failure
	if len(args) > 0 && args[len(args)-1] == agent.DirectFlag {
		// A crash that cannot be recovered would exit 2, which blocks the agent. This makes it a signal.
		debug.SetTraceback("crash")
		args = args[:len(args)-1]
	}
	call := &invocation{name: text.Clip(strings.Join(args[:min(len(args), 2)], " "), 40), started: time.Now(), stdout: stdout, stderr: stderr}
	call.watchdog = time.NewTimer(clock.Limit(deadline) - lastWords/2)
	call.due = call.started.Add(clock.Limit(deadline) - lastWords)
	go func() { // on another core, while this one reads the payload and the settings
		growStack()
		session.Prepare()
	}()
	done := make(chan struct{})
	go func() {
		defer close(done)
		growStack()
		call.guard(func() error {
			switch {
			case len(args) == 0:
				return errors.New("no agent was named; the entry should run `coco hook <agent>`")
			case args[0] == "git":
				return runGit(call, args[1:])
			case args[0] == catchUpHook && len(args) == 2:
				return runCatchUp(call, args[1])
			default:
				return runAgent(call, args[0], stdin)
			}
		})
	}()
	select {
	case <-done:
	case <-call.watchdog.C:
		call.lastReport(errors.New("gave up at the deadline: its input never ended, or the disk or git was slow"))
	}
}

// growStack grows the stack in one step while it is shallow. Left to itself it
// doubles several times, each time walking every frame through cold tables.
//
//go:noinline
func growStack() {
	var room [24 << 10]byte
	runtime.KeepAlive(&room)
}

// invocation is one run of a hook.
type invocation struct {
	name           string
	started        time.Time
	due            time.Time // when slow work must be over
	watchdog       *time.Timer
	stdout, stderr io.Writer
	ws             atomic.Pointer[workspace.Workspace] // where faults are logged, once known
}

// allowSnapshot extends the deadline for a snapshot that the user asked for.
func (call *invocation) allowSnapshot() {
	call.due = call.started.Add(clock.Limit(snapshotDeadline) - lastWords)
	call.watchdog.Reset(time.Until(call.due) + lastWords/2)
}

// guard runs one step, so that its failure or panic costs only that step.
func (call *invocation) guard(step func() error) {
	defer func() {
		if cause := recover(); cause != nil {
			call.report(fmt.Errorf("internal error: %v", cause))
		}
	}()
	if err := step(); err != nil {
		call.report(err)
	}
}

// lastReport does not wait long, as the disk may be what is stuck.
func (call *invocation) lastReport(fault error) {
	logged := make(chan struct{})
	go func() {
		defer close(logged)
		call.report(fault)
	}()
	select {
	case <-logged:
	case <-time.After(lastWords / 4):
	}
}

func (call *invocation) report(fault error) {
	ws := call.ws.Load()
	if ws == nil {
		ws = placeOf(".", "")
	}
	if ws != nil {
		ws.LogError(workspace.HookError{Time: clock.Now(), Hook: call.name, Message: fault.Error()})
	}
}
