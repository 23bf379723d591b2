package codex

import (
	"testing"

	"github.com/BurntSushi/toml"
)

func TestTrustFoldsCaseOnlyInWindowsPaths(t *testing.T) {
	var trust trustConfig
	_, err := toml.Decode(`
projects.'c:\users\dev\app'.trust_level = "trusted"
projects.'/home/dev/app'.trust_level = "trusted"
`, &trust)
	if err != nil {
		t.Fatal(err)
	}
	for folder, want := range map[string]bool{`C:\Users\Dev\App`: true, `C:\Users\Dev`: false, "/home/dev/app": true, "/home/dev/App": false} {
		if got := trust.trustsFolder(folder); got != want {
			t.Errorf("%s is trusted: %t, want %t", folder, got, want)
		}
	}
}
