package install

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"coco/internal/agent"
	"coco/internal/userfile"
)

const statusLineKey = "statusLine"

// entry is a hook entry that runs coco, whoever wrote it.
type entry struct {
	event   string
	command string
	node    *hujson.Value
	list    *hujson.Value // the event's list, or the list of a group in it
	group   *hujson.Value // nil where entries are not grouped
}

// entries finds those that run `coco hook <name>`; "" is any agent.
func (d *document) entries(name string) []entry {
	var found []entry
	consider := func(e entry) {
		e.command = stringOf(member(e.node, "command")) + stringOf(member(e.node, "bash"))
		if strings.Contains(e.command, "coco") && strings.Contains(e.command, " hook "+name) {
			found = append(found, e)
		}
	}
	for _, event := range items(member(d.root, "hooks")) {
		for _, top := range items(event.value) {
			consider(entry{event: event.name, node: top.value, list: event.value})
			list := member(top.value, "hooks")
			for _, inner := range items(list) {
				consider(entry{event: event.name, node: inner.value, list: list, group: top.value})
			}
		}
	}
	return found
}

func (d *document) entryFor(name, event string) (entry, bool) {
	found := d.entries(name)
	if i := slices.IndexFunc(found, func(e entry) bool { return e.event == event }); i >= 0 {
		return found[i], true
	}
	return entry{}, false
}

// register gives an event its entry. A new one goes last and an old one keeps
// its place, because Codex trusts entries by position.
func (d *document) register(path string, setup agent.Setup, event agent.HookEvent, command agent.Command) error {
	if _, found := d.entryFor(setup.Name, event.Name); found {
		for key, spelling := range map[string]string{"command": command.Native, "bash": command.POSIX, "powershell": command.PowerShell} {
			if e, _ := d.entryFor(setup.Name, event.Name); isGenerated(e.command) {
				d.refresh(member(e.node, key), spelling)
			}
		}
		return nil
	}
	if setup.Versioned && member(d.root, "version") == nil {
		d.add(d.root, "version", []byte("1"))
	}
	if err := d.ensure(path, d.root, "hooks", "{}"); err != nil {
		return err
	}
	if err := d.ensure(path, member(d.root, "hooks"), event.Name, "[]"); err != nil {
		return err
	}
	d.add(member(member(d.root, "hooks"), event.Name), "", compactJSON(setup.EntryFor(event, command)))
	return nil
}

func (d *document) refresh(old *hujson.Value, command string) {
	if was := stringOf(old); isGenerated(was) && was != command {
		d.set(old, string(hujson.String(command)))
	}
}

// ensure gives an object a member of the same kind as the empty value.
func (d *document) ensure(path string, object *hujson.Value, name, empty string) error {
	switch value := member(object, name); {
	case value == nil:
		d.add(object, name, []byte(empty))
	case value.Value.Kind() == 'n':
		d.set(value, empty)
	case byte(value.Value.Kind()) != empty[0]:
		return &userfile.Error{
			Path: path, Line: userfile.LineAt(d.text, value.StartOffset),
			Cause: `"` + name + `" should have the form ` + empty[:1] + "..." + empty[1:] + "; correct it",
		}
	}
	return nil
}

// unregister removes the entries that coco wrote for the chosen events, and
// whatever that leaves empty.
func (d *document) unregister(chosen func(event string) bool) {
	for {
		found := d.entries("")
		i := slices.IndexFunc(found, func(e entry) bool { return isGenerated(e.command) && chosen(e.event) })
		if i < 0 {
			return
		}
		e := found[i]
		if list := member(member(d.root, "hooks"), e.event); e.group != nil && len(items(e.list)) == 1 && slices.ContainsFunc(items(list), func(it item) bool { return it.value == e.group }) {
			d.remove(list, e.group)
		} else {
			d.remove(e.list, e.node)
		}
		if hooks := member(d.root, "hooks"); d.isBare(member(hooks, e.event)) {
			d.remove(hooks, member(hooks, e.event))
		}
		if hooks := member(d.root, "hooks"); d.isBare(hooks) {
			d.remove(d.root, hooks)
		}
	}
}

func (d *document) hasOwnStatusLine() bool {
	return isGenerated(stringOf(member(member(d.root, statusLineKey), "command")))
}

// setStatusLine adds coco's status line or renews it. Another's stays.
func (d *document) setStatusLine(command string) {
	if line := member(d.root, statusLineKey); line != nil {
		d.refresh(member(line, "command"), command)
		return
	}
	d.add(d.root, statusLineKey, compactJSON(agent.Entry{Type: "command", Command: command}))
}

// settingsWithout returns a settings file with all that coco wrote taken out,
// or nothing if nothing else was in it.
func settingsWithout(path string, current file) (file, error) {
	content, save := current.text()
	if !strings.Contains(content, commandEnd) || !strings.Contains(content, "coco") {
		return current, nil
	}
	doc, err := parseDocument(path, content)
	if err != nil {
		return current, err
	}
	doc.unregister(func(string) bool { return true })
	if doc.hasOwnStatusLine() {
		doc.remove(doc.root, member(doc.root, statusLineKey))
	}
	if left := strings.Join(strings.Fields(doc.text), ""); left == "{}" || left == `{"version":1}` {
		return file{}, nil
	}
	return save(doc.text), nil
}
