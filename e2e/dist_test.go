//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"coco/e2e/internal/rig"
)

func checkoutPath(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// lendGo lets the project build with this machine's toolchain and caches, as it has no network.
func lendGo(t *testing.T, p *rig.Project) {
	t.Helper()
	output, err := exec.Command("go", "env", "GOROOT", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	values := strings.Split(string(output), "\n")
	p.Sh(fmt.Sprintf("ln -s %q %q", values[0]+"/bin/go", p.Bin))
	p.Env = append(p.Env, "GOCACHE="+values[1], "GOMODCACHE="+values[2], "GOPROXY=off", "GOTOOLCHAIN=local")
}

// findPacker puts the pinned nfpm's path in NFPM. If it cannot, `make dist` will name the cause.
func findPacker() {
	path, err := exec.Command("sh", "../.ci/nfpm").Output()
	if err == nil {
		_ = os.Setenv("NFPM", strings.TrimSpace(string(path)))
	}
}

// Every way of getting coco starts from the last commit, not from the work tree.
func TestEachWayOfGettingCocoWorks(t *testing.T) {
	source := rig.NewProject(t)
	lendGo(t, source)
	source.Env = append(source.Env, "NFPM="+os.Getenv("NFPM"))
	source.Sh(fmt.Sprintf(`cd "$HOME"; git config --global safe.directory '*'; git clone -q %q coco; cd coco
make install PREFIX="$HOME/prefix" VERSION=v1.2.3
make dist PLATFORMS=linux-%s VERSION=v1.2.3
sleep 1; sh .ci/pack v1.2.3 again linux-%[2]s; cmp dist/checksums.txt again/checksums.txt
cd dist; sha256sum -c checksums.txt
mkdir "$HOME/archive"; tar -xzf coco_1.2.3_linux_*.tar.gz -C "$HOME/archive"
dpkg-deb --field coco_1.2.3_*.deb Version | grep -x 1.2.3; dpkg-deb --extract coco_1.2.3_*.deb "$HOME/deb"
cd "$HOME"; rm -rf coco
test -s prefix/share/zsh/site-functions/_coco; test -s archive/completions/coco.fish; test -s deb/usr/share/bash-completion/completions/coco`,
		"file://"+checkoutPath(t, "."), runtime.GOARCH))

	for binary, docs := range map[string]string{
		"prefix/bin/coco": "prefix/share/doc/coco/docs", "archive/coco": "archive/docs", "deb/usr/bin/coco": "deb/usr/share/doc/coco/docs",
	} {
		t.Run(binary, func(t *testing.T) {
			p := rig.NewProject(t)
			demo := p.Sh(fmt.Sprintf(`cd "$HOME"; sh %q %q`, filepath.Join(source.Home, docs, "demo.sh"), filepath.Join(source.Home, binary)))
			if !strings.Contains(demo, "three years of invoices") || !strings.Contains(demo, "return net * (1 + invoice.vat);") {
				t.Errorf("the demo did not get its database back, or go back to the last green run:\n%s", demo)
			}
			version := p.Sh(fmt.Sprintf(`rm "$(command -v coco)"; %[1]q install --agent claude; %[1]q --version`, filepath.Join(source.Home, binary)))
			if !strings.HasSuffix(version, "v1.2.3\n") {
				t.Errorf("the version is not stamped: %s", version)
			}
			got := p.Run(rig.Claude, rig.Session{Steps: []rig.Step{
				{Call: rig.Shell("sleep 0.3"), Tokens: 300_000}, {Call: rig.Shell("sleep 0.3")}, {Text: "All finished."},
			}})
			if !got.Requests.Of(rig.Turn).Last().Contains("Recovery recommendation:") {
				t.Error("the model got no warning")
			}
		})
	}
}
