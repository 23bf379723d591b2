package rig

import (
	"errors"
	"io/fs"
	"net/http/httptest"
	"os"
	"path/filepath"
)

const dummyKey = "dummy-key-for-the-scripted-model"

// Client is a real agent program at a pinned version.
type Client struct {
	release  release
	runtime  release // if set, it replaces the project's program of that name
	protocol protocol
	// configure gives a new user's settings, and returns the environment that
	// points the client at the model.
	configure func(p *Project, modelURL string) []string
	// permissive are the flags with which a headless run asks no questions.
	permissive   []string
	headlessArgs func(prompt string, flags, resume []string) []string
	resumeArgs   []string
}

// Clients lists every client, for tests that hold for all of them.
var Clients = []*Client{Claude, Codex, Gemini}

// String is the name of the client's program.
func (c *Client) String() string { return c.release.Program }

type preparedClient struct {
	executable string
	env        []string
	model      *model
}

// Prepare installs a client and writes its settings into HOME, with the
// repository trusted. Run and Start do so themselves; call it first to edit
// those settings, or to let coco find them.
func (p *Project) Prepare(c *Client) {
	p.t.Helper()
	if p.clients[c] != nil {
		return
	}
	executable, err := suite.installer.executable(c.release)
	p.check(err)
	if c.runtime != (release{}) {
		p.check(os.Remove(filepath.Join(p.Bin, c.runtime.Program)))
		p.Provide(c.runtime.Program, c.runtime.Package, c.runtime.Version)
	}
	m := &model{t: p.t, protocol: c.protocol, archive: filepath.Join(p.root, "requests", c.String())}
	server := httptest.NewServer(m)
	p.t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	p.clients[c] = &preparedClient{executable: executable, env: c.configure(p, server.URL), model: m}
}

// Expose puts a client on the project's PATH.
func (p *Project) Expose(c *Client) {
	p.t.Helper()
	p.Prepare(c)
	if err := os.Symlink(p.clients[c].executable, filepath.Join(p.Bin, c.String())); !errors.Is(err, fs.ErrExist) {
		p.check(err)
	}
}

// Permissive returns the flags that approve tools, trust hooks and lift the sandbox.
func (c *Client) Permissive() []string { return c.permissive }
