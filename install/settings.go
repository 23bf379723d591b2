package install

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"coco/internal/agent"
	"coco/internal/jsonedit"
	"coco/internal/userfile"
)

const statusLineKey = "statusLine"

// document is a client's settings file.
type document struct{ jsonedit.Document }

func parseDocument(path, content string) (*document, error) {
	doc, err := jsonedit.Parse(path, content)
	if err != nil {
		return nil, err
	}
	return &document{*doc}, nil
}

// entry is a hook entry that runs coco, whoever wrote it.
type entry struct {
	event   string
	command string
	node    *hujson.Value
	list    *hujson.Value // the event's list, or the list of a group in it
	group   *hujson.Value // nil where entries are not grouped
}

func (e entry) matcher() string {
	return jsonedit.StringOf(jsonedit.Member(cmp.Or(e.group, e.node), "matcher"))
}

// hasOwnGroup reports whether the entry's matcher applies to nothing else.
func (e entry) hasOwnGroup() bool { return e.group != nil && len(jsonedit.Items(e.list)) == 1 }

// entries finds those that run `coco hook <name>`; "" is any agent.
func (d *document) entries(name string) []entry {
	var found []entry
	consider := func(e entry) {
		e.command = commandOf(e.node)
		if strings.Contains(e.command, "coco") && strings.Contains(e.command, " hook "+name) {
			found = append(found, e)
		}
	}
	for _, event := range jsonedit.Items(jsonedit.Member(d.Root, "hooks")) {
		for _, top := range jsonedit.Items(event.Value) {
			consider(entry{event: event.Name, node: top.Value, list: event.Value})
			list := jsonedit.Member(top.Value, "hooks")
			for _, inner := range jsonedit.Items(list) {
				consider(entry{event: event.Name, node: inner.Value, list: list, group: top.Value})
			}
		}
	}
	return found
}

// commandOf gives an entry as one shell line, also where it is a program with arguments.
func commandOf(node *hujson.Value) string {
	command := jsonedit.StringOf(jsonedit.Member(node, "command")) + jsonedit.StringOf(jsonedit.Member(node, "bash"))
	var args []string
	for _, arg := range jsonedit.Items(jsonedit.Member(node, "args")) {
		args = append(args, jsonedit.StringOf(arg.Value))
	}
	if args == nil {
		return command
	}
	return commandLine(command, args)
}

// ownEntries are those that a person wrote.
func (d *document) ownEntries(name string) []entry {
	return slices.DeleteFunc(d.entries(name), func(e entry) bool { return isGenerated(e.command) })
}

func (d *document) entryFor(name, event string) (entry, bool) {
	found := d.entries(name)
	i := slices.IndexFunc(found, func(e entry) bool { return e.event == event })
	if i >= 0 {
		return found[i], true
	}
	return entry{}, false
}

// register gives an event its entry. A new one goes last and an old one keeps
// its place, because Codex trusts entries by position.
func (d *document) register(path string, setup agent.Setup, event agent.HookEvent, command agent.Command) error {
	if e, found := d.entryFor(setup.Name, event.Name); found {
		if isGenerated(e.command) {
			d.renewCommand(setup.Name, event.Name, command)
			d.renewMatcher(setup.Name, event)
		}
		return nil
	}
	if setup.Versioned && jsonedit.Member(d.Root, "version") == nil {
		d.Add(d.Root, "version", []byte("1"))
	}
	if err := d.ensure(path, d.Root, "hooks", "{}"); err != nil {
		return err
	}
	if err := d.ensure(path, jsonedit.Member(d.Root, "hooks"), event.Name, "[]"); err != nil {
		return err
	}
	d.Add(jsonedit.Member(jsonedit.Member(d.Root, "hooks"), event.Name), "", jsonedit.Compact(setup.EntryFor(event, command)))
	return nil
}

// renewCommand finds the entry anew for each key, as an edit makes it stale.
func (d *document) renewCommand(name, event string, command agent.Command) {
	e, _ := d.entryFor(name, event)
	start := e.node.StartOffset // edits inside the entry leave this as it is
	if command.Args != nil || jsonedit.Member(e.node, "args") != nil {
		if e.command != commandLine(command.Native, command.Args) {
			d.Set(jsonedit.Member(e.node, "command"), string(jsonedit.Compact(command.Native)))
			d.setArgs(d.ValueAt(start), command.Args)
		}
		return
	}
	for key, spelling := range map[string]string{"command": command.Native, "bash": command.POSIX, "powershell": command.PowerShell} {
		d.refresh(jsonedit.Member(d.ValueAt(start), key), spelling)
	}
}

func (d *document) setArgs(node *hujson.Value, args []string) {
	old := jsonedit.Member(node, "args")
	switch {
	case args == nil:
		d.Remove(node, old)
	case old == nil:
		d.Add(node, "args", jsonedit.Compact(args))
	default:
		d.Set(old, string(jsonedit.Compact(args)))
	}
}

// renewMatcher leaves alone a group that also holds hooks of the user's.
func (d *document) renewMatcher(name string, event agent.HookEvent) {
	e, _ := d.entryFor(name, event.Name)
	if !e.hasOwnGroup() || e.matcher() == event.Matcher {
		return
	}
	old := jsonedit.Member(e.group, "matcher")
	switch {
	case event.Matcher == "":
		d.Remove(e.group, old)
	case old == nil:
		d.Add(e.group, "matcher", jsonedit.Compact(event.Matcher))
	default:
		d.Set(old, string(jsonedit.Compact(event.Matcher)))
	}
}

func (d *document) refresh(old *hujson.Value, command string) {
	was := jsonedit.StringOf(old)
	if isGenerated(was) && was != command {
		d.Set(old, string(jsonedit.Compact(command)))
	}
}

// ensure gives an object a member of the same kind as the empty value.
func (d *document) ensure(path string, object *hujson.Value, name, empty string) error {
	value := jsonedit.Member(object, name)
	switch {
	case value == nil:
		d.Add(object, name, []byte(empty))
	case value.Value.Kind() == 'n':
		d.Set(value, empty)
	case byte(value.Value.Kind()) != empty[0]:
		return &userfile.Error{
			Path: path, Line: userfile.LineAt(d.Text, value.StartOffset),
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
		list := jsonedit.Member(jsonedit.Member(d.Root, "hooks"), e.event)
		if e.hasOwnGroup() && slices.ContainsFunc(jsonedit.Items(list), func(it jsonedit.Item) bool { return it.Value == e.group }) {
			d.Remove(list, e.group)
		} else {
			d.Remove(e.list, e.node)
		}
		hooks := jsonedit.Member(d.Root, "hooks")
		if d.IsBare(jsonedit.Member(hooks, e.event)) {
			d.Remove(hooks, jsonedit.Member(hooks, e.event))
		}
		hooks = jsonedit.Member(d.Root, "hooks")
		if d.IsBare(hooks) {
			d.Remove(d.Root, hooks)
		}
	}
}

func (d *document) hasOwnStatusLine() bool {
	return isGenerated(jsonedit.StringOf(jsonedit.Member(jsonedit.Member(d.Root, statusLineKey), "command")))
}

// setStatusLine adds coco's status line or renews it. Another's stays.
func (d *document) setStatusLine(command string) {
	line := jsonedit.Member(d.Root, statusLineKey)
	if line != nil {
		d.refresh(jsonedit.Member(line, "command"), command)
		return
	}
	d.Add(d.Root, statusLineKey, jsonedit.Compact(agent.Entry{Type: "command", Command: command}))
}

// settingsWithout returns a settings file with all that coco wrote taken out,
// or nothing if nothing else was in it.
func settingsWithout(path string, current file) (file, error) {
	content, save := current.text()
	hasCommand := strings.Contains(content, commandEnd) || strings.Contains(content, agent.DirectFlag)
	if !hasCommand || !strings.Contains(content, "coco") {
		return current, nil
	}
	doc, err := parseDocument(path, content)
	if err != nil {
		return current, err
	}
	doc.unregister(func(string) bool { return true })
	if doc.hasOwnStatusLine() {
		doc.Remove(doc.Root, jsonedit.Member(doc.Root, statusLineKey))
	}
	left := strings.Join(strings.Fields(doc.Text), "")
	// Qwen Code adds its $version to any file that it reads.
	if left == "{}" || left == `{"version":1}` || strings.TrimRight(left, "0123456789}") == `{"$version":` {
		return file{}, nil
	}
	return save(doc.Text), nil
}
