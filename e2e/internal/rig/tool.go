package rig

import (
	"os"
	"path/filepath"
)

// Provide puts the program of a pinned npm package on the project's PATH.
func (p *Project) Provide(program, npmPackage, version string) {
	p.t.Helper()
	executable, err := suite.installer.executable(release{Program: program, Package: npmPackage, Version: version})
	p.check(err)
	p.check(os.Symlink(executable, filepath.Join(p.Bin, program)))
}

// ProvideClient prepares a client and puts it on the project's PATH, where coco looks for it.
func (p *Project) ProvideClient(c *Client) {
	p.t.Helper()
	p.Prepare(c)
	p.Provide(c.release.Program, c.release.Package, c.release.Version)
}

// Borrow puts one of this machine's programs on the project's PATH.
func (p *Project) Borrow(program string) {
	p.t.Helper()
	p.check(os.Symlink(p.hostProgram(program), filepath.Join(p.Bin, program)))
}
