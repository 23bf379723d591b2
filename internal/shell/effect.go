package shell

import (
	"path"
	"slices"
	"strings"

	"coco/internal/text"
)

// plainLookers change no file, whatever their arguments.
const plainLookers text.Words = "ls cat cd pushd popd head tail nl tac grep egrep fgrep which whereis type stat test [ diff cmp comm wc pwd " +
	"echo printf true false : exit set read sleep wait date ps pgrep lsof netstat du df jq cut tr rev paste column fold seq od hexdump strings " +
	"basename dirname realpath readlink whoami id uname printenv md5 md5sum shasum sha1sum sha256sum " +
	"sha512sum cksum zcat zgrep nproc free uptime expr getent"

func (p program) effect() Effect {
	switch {
	case !p.foreign && p.looks():
		return Looks
	case p.onlyBuilds():
		return Builds
	default:
		return Writes
	}
}

func (p program) looks() bool {
	if plainLookers.Has(p.name) {
		return true
	}
	if p.open() {
		return false // an argument that we cannot see may be the flag that writes
	}
	verb, rest := p.subcommand()
	switch p.name {
	case "git":
		return p.gitLooks()
	case "gh", "glab":
		return verb == "search" || verb == "api" || len(rest) > 0 && among(verb, "pr mr issue run ci repo release workflow auth") && among(rest[0], "view list checks diff status watch")
	case "coco":
		return among(verb, "status health report sessions diff blame help version")
	case "go":
		return among(verb, "version doc")
	case "sed":
		return p.sedLooks()
	case "awk", "gawk":
		return !p.hasShort("fiEloOpdD") && !p.has("--") && !slices.ContainsFunc(p.args, awkMayWrite)
	case "find":
		return !p.has("-exec", "-ok", "-delete", "-fprint", "-fls")
	case "fd":
		return !p.hasShort("xX") && !p.has("--exec")
	case "rg":
		return !p.has("--pre", "--hostname-bin")
	case "sort":
		return !p.hasShort("oT") && !p.has("--o", "--co", "--t")
	case "tree":
		return !p.hasShort("oR")
	case "file":
		return !p.hasShort("C") && !p.has("--co")
	case "uniq", "xxd":
		return len(p.operands("")) < 2
	case "tee":
		return !slices.ContainsFunc(p.operands(""), func(name string) bool { return !isDevice(name) })
	case "command":
		return p.has("-v", "-V")
	case "env":
		return len(p.args) == 0
	default:
		return false
	}
}

func awkMayWrite(arg string) bool {
	return containsAny(strings.NewReplacer(">=", "", "||", "").Replace(arg), "> | system @")
}

func (p program) destroys() bool {
	switch p.name {
	case "git":
		return p.gitDestroys()
	case "shred", "truncate", "rm":
		return true
	case "rsync":
		return p.has("--del") && !p.has("--dry-run") && !p.hasShort("n")
	}
	c := p.changes(nil)
	return slices.ContainsFunc(c.touches, func(t touch) bool { return t.use == Removed || t.wholeTree }) ||
		slices.ContainsFunc(c.transfers, func(t transfer) bool { return t.prunes })
}

func (p program) polls() bool {
	followsLog := slices.ContainsFunc(p.shown(), func(name string) bool { return p.name == "tail" || among(path.Ext(name), ".log .out .output") })
	return followsLog || among(p.name, "sleep wait ps pgrep squeue") || among(p.name, "gh glab kubectl docker") && p.has("run", "checks", "ci", "get", "logs", "ps")
}
