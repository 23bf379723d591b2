package shell

import (
	"slices"
	"strings"

	"coco/internal/text"
)

func (p program) copyChanges() changes {
	o := p.options("-t -S -m -o -g --target-directory --suffix")
	t := transfer{
		sources: o.operands, moves: among(p.name, "mv gmv"),
		onto: p.hasShort("T") || p.has("--no-target-directory") || p.name == "ln" && p.hasShort("nh"),
	}
	switch folder := o.value("-t --target-directory"); {
	case p.name == "install" && p.hasShort("d"):
		var c changes
		c.addEach(touch{use: Written, makesFolder: true}, o.operands...)
		return c
	case folder != "":
		t.destination = folder + "/"
	case len(o.operands) == 1 && p.name == "ln":
		t.destination = "./"
	case len(o.operands) < 2:
		return changes{incomplete: p.open()}
	default:
		t.sources, t.destination = o.operands[:len(o.operands)-1], o.operands[len(o.operands)-1]
	}
	if p.name == "ditto" {
		t.sources = mapped(t.sources, func(source string) string { return source + "/." })
	}
	return changes{transfers: []transfer{t}, incomplete: p.hasShort("b") || p.has("--backup", "--parents")}
}

func (p program) syncOperands() (sources []string, destination string) {
	valued := text.Words("-e -f --rsh --exclude --include --filter --exclude-from --include-from --files-from --link-dest --backup-dir --chmod")
	if p.name == "scp" {
		valued = "-i -P -o -F -J -c -l"
	}
	operands := p.options(valued).operands
	if len(operands) < 2 || p.name == "rsync" && (p.hasShort("n") || p.has("--dry-run")) {
		return nil, ""
	}
	return operands[:len(operands)-1], operands[len(operands)-1]
}

func (p program) syncChanges() changes {
	sources, destination := p.syncOperands()
	var c changes
	isLocal := !isRemote(destination) && !slices.ContainsFunc(sources, isRemote)
	isPlain := isLocal && !p.has("--files-from", "--relative") && !p.hasShort("R")
	// What a filter leaves out stays behind, so a whole folder is then not moved.
	moves := p.has("--remove-source-files") && isPlain && !p.has("--exclude", "--filter")
	if p.has("--remove-source-files") && !moves {
		c.add(Removed, slices.DeleteFunc(slices.Clone(sources), isRemote)...)
	}
	if destination == "" || isRemote(destination) {
		return c
	}
	if !isPlain {
		c.addEach(touch{use: Written, sweeps: true}, destination)
		c.incomplete = true
		return c
	}
	c.transfers = []transfer{{sources: sources, destination: destination, moves: moves, prunes: p.has("--del"), slashMeansContents: p.name == "rsync"}}
	return c
}

// downloadFolder is where `rclone sync` or `aws s3 sync` writes, if that is on this machine; or else "".
func (p program) downloadFolder() string {
	operands := p.options("--exclude --include --profile --region").operands
	at := slices.IndexFunc(operands, func(word string) bool { return among(word, "sync rsync") })
	if !among(p.name, "rclone aws gsutil") || at < 0 || at+2 >= len(operands) {
		return ""
	}
	if destination := operands[at+2]; !isRemote(destination) {
		return destination
	}
	return ""
}

// robocopyChanges reads `robocopy SOURCE DESTINATION /MIR`, which copies what is in the one into the other.
func (p program) robocopyChanges() changes {
	if len(p.args) < 2 {
		return changes{incomplete: true}
	}
	switches := mapped(p.args[2:], func(arg string) string { return strings.ToLower(strings.TrimLeft(arg, "/")) })
	t := transfer{sources: []string{p.args[0] + "/."}, destination: p.args[1], prunes: text.Words("mir purge").HasAny(switches)}
	t.moves = slices.Contains(switches, "move")
	return changes{transfers: []transfer{t}, incomplete: true}
}

// isRemote recognises host:path.
func isRemote(operand string) bool {
	host, _, hasColon := strings.Cut(operand, ":")
	return hasColon && len(host) > 1 && !strings.Contains(host, "/")
}
