//go:build unix

package install

import (
	"path/filepath"
	"testing"
)

func TestHookThatUsesItsFolderIsKnown(t *testing.T) {
	dir := t.TempDir()
	writeScript(t, filepath.Join(dir, "lib.sh"), "")
	writeScript(t, filepath.Join(dir, "checks", "lint"), "")
	for script, uses := range map[string]bool{
		`make lint`:                                    false,
		`echo "${0##*/}" $(basename "$0")`:             false,
		`name = os.path.basename(sys.argv[0])`:         false,
		`. "$(dirname "$0")/lib.sh"`:                   false,
		`"${0%/*}/../../scripts/check"`:                false,
		`cd "$(dirname "$(readlink -f "$0")")"`:        false,
		`exec run-parts "$0.d"`:                        true,
		`find "$(dirname "$0")" -type f`:               true,
		`find "${0%/*}/checks" -type f`:                true,
		`[ -e "${0%/*}/skip" ] && exit`:                true,
		`for f in "${0%/*}"/lib.sh*; do . "$f"; done`:  true,
		`ls "$(dirname "$0")/$(basename "$0").d"`:      true,
		`dir=$(dirname "${BASH_SOURCE[0]}")`:           true,
		`for f in Path(__file__).parent.iterdir(): go`: true,
		`os.listdir(dirname(argv[0]))`:                 true,
		`fs.readdirSync(__dirname)`:                    true,
	} {
		if got := usesOwnFolder(script, dir, true); got != uses {
			t.Errorf("%s uses its folder: %t, want %t", script, got, uses)
		}
	}
	if !usesOwnFolder(`cd "$(dirname "$(readlink -f "$0")")"`, dir, false) {
		t.Error("a hook that is no link resolves to where it has moved")
	}
}
