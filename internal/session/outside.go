package session

import (
	"path"
	"slices"
	"strings"

	"coco/internal/agent"
	"coco/internal/text"
	"coco/internal/workspace"
)

// IsOutside reports whether a ledger's name is that of a file beyond the session's
// folder. Such a name is the whole path, with forward slashes.
func IsOutside(name string) bool {
	return strings.HasPrefix(name, "/") || strings.Index(name, ":/") == 1
}

// NameOf is the ledger's name for a path that a call writes, or "" if to write it is no part of the work.
func NameOf(world World, whole string, byEditTool bool) string {
	name, inside := world.Name(whole)
	if !inside {
		name = strings.ReplaceAll(whole, `\`, "/")
	}
	switch {
	case name == "." || len(name) > maxNameBytes || strings.Contains("/"+name, "/.git/"):
		return ""
	case inside:
		return name
	case !IsOutside(name) || isLog(name) || IsClientNotes(name):
		return ""
	case isScratch(name, world.Root(), byEditTool):
		return ""
	default:
		return name
	}
}

// noteOutside counts the files that a call wrote in other folders. coco does not
// follow their content, so it goes by what the call names.
func (r *Record) noteOutside(call Judged, dir string, world World) {
	if call.Outcome != agent.Succeeded {
		return
	}
	paths := call.Shell.Writes
	if call.Kind == agent.Edit {
		paths = call.Paths
	}
	for _, written := range paths {
		for _, whole := range agent.Absolute(call.RunsIn(dir), written) {
			if name := NameOf(world, whole, call.Kind == agent.Edit); IsOutside(name) {
				r.Edits++
				r.Revision++
				editsSection.Of(r).add(Edit{Name: name, Turn: r.Turns, Count: 1, Revision: r.Revision})
			}
		}
	}
}

// IsClientNotes recognises what a client keeps for its agent, such as a plan or a memory, and coco's own files.
func IsClientNotes(name string) bool {
	const kept text.Words = "plans projects todos memory memories tmp session-state"
	parts := strings.Split(name, "/")
	for at, part := range parts[:len(parts)-1] {
		if strings.HasPrefix(part, ".") && (kept.Has(parts[at+1]) || workspace.IsBookkeeping(path.Join(parts[at:]...))) {
			return true
		}
	}
	return false
}

// isScratch recognises a temporary file. A project may lie in the temporary folder
// too, so a file in a folder of its own there is work if an edit tool wrote it, or
// if the session itself runs there.
func isScratch(name, root string, byEditTool bool) bool {
	below, isTemporary := belowTemporary(name)
	if !isTemporary {
		return strings.HasPrefix(name, "/dev/")
	}
	if len(below) == 1 || slices.Contains(below, "scratchpad") {
		return true
	}
	_, runsThere := belowTemporary(strings.ReplaceAll(root, `\`, "/"))
	return !byEditTool && !runsThere
}

// belowTemporary returns the parts of a path that follow a system's temporary folder, if it lies in one.
func belowTemporary(name string) ([]string, bool) {
	name = strings.TrimPrefix(name, "/private")
	for _, folder := range [...]struct{ start, end string }{
		{"/tmp/", "/tmp/"}, {"/var/tmp/", "/tmp/"}, {"/var/folders/", "/T/"}, {"", "/AppData/Local/Temp/"},
	} {
		if _, rest, found := strings.Cut(name, folder.end); found && strings.HasPrefix(name, folder.start) {
			return strings.Split(rest, "/"), true
		}
	}
	return nil, false
}
