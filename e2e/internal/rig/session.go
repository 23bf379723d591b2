package rig

import (
	"cmp"
	"slices"
)

// Session describes one start of a client, and the model's side of it.
type Session struct {
	// Steps answer the agent's requests in order. After the last, the model says "done".
	Steps []Step
	// SubSteps answer the sub-agent that Delegate starts.
	SubSteps []Step

	Args   []string // extra flags for the client
	Env    []string // extra variables, as NAME=value
	Dir    string   // where to start, if not at the top of the repository
	Resume bool     // continue this client's latest conversation

	// Through is a command that starts the interactive client, which it finds on PATH.
	Through []string

	// The rest applies to headless runs only.

	Prompt  string // "go" if empty
	Guarded bool   // leave out the flags that approve tools, trust hooks and lift the sandbox
	MayFail bool   // accept a failing exit code, and steps left unplayed
}

func (s Session) resumeArgs(c *Client) []string {
	if !s.Resume {
		return nil
	}
	return c.resumeArgs
}

// Result is what a headless run produced.
type Result struct {
	Output
	Requests Requests
}

// Run runs a client headless until it exits. The test fails if the client does,
// or if it stops short of the end of its steps.
func (p *Project) Run(c *Client, s Session) Result {
	p.t.Helper()
	p.Prepare(c)
	client := p.clients[c]
	script := client.model.play(s)

	flags := s.Args
	if !s.Guarded {
		flags = slices.Concat(c.permissive, flags)
	}
	args := c.headlessArgs(cmp.Or(s.Prompt, "go"), flags, s.resumeArgs(c))
	out := p.execute(p.Path(s.Dir), slices.Concat(client.env, s.Env), client.executable, args...)
	if unplayed := script.unplayed(); !s.MayFail && (out.ExitCode != 0 || unplayed > 0) {
		p.t.Fatalf("%s stopped with %d steps unplayed: %s", c, unplayed, out)
	}
	return Result{Output: out, Requests: script.received()}
}
