package install

import (
	"cmp"
	"slices"
	"strings"

	"coco/internal/agent"
	"coco/internal/jsonedit"
	"coco/internal/text"
)

func (d *doctor) checkEvents(setup agent.Setup, entries []entry, holder, fix string) {
	version := clientVersion(setup)
	var missing, doubled, unknown, optional []string
	for _, event := range setup.Events {
		var commands []string
		for _, e := range entries {
			if e.event == event.Name {
				commands = append(commands, e.command)
			}
		}
		if setup.MergesSameCommands {
			commands = slices.Compact(commands)
		}
		switch count := len(commands); {
		case count > 1:
			doubled = append(doubled, event.Name)
		case count == 1 && version != "" && !event.KnownTo(version):
			unknown = append(unknown, event.Name)
		case count == 0 && (event.Recent || !event.KnownTo(version)):
			optional = append(optional, event.Name+" (client "+event.Since+")")
		case count == 0:
			missing = append(missing, event.Name)
		}
	}
	if len(missing) > 0 {
		d.faultf(fix, "no entry for %s", strings.Join(missing, ", "))
	}
	if len(doubled) > 0 {
		d.faultf(fix+", and remove any entry that you wrote yourself", "more than one entry for %s, so events count twice", strings.Join(doubled, ", "))
	}
	if len(unknown) > 0 {
		d.faultf("update the client, or "+fix, "version %s does not know %s, and stops at start-up to say so", version, strings.Join(unknown, ", "))
	}
	if len(missing)+len(doubled)+len(unknown) == 0 {
		d.okf("%s in %s", text.Count(len(setup.Events)-len(optional), "event"), holder)
	}
	if len(optional) > 0 {
		d.notef("left out: %s; a local install adds an event once the client on PATH is that new", strings.Join(optional, ", "))
	}
}

// checkMatchers looks for entries that see only some of their events. In the user's own that may be meant.
func (d *doctor) checkMatchers(setup agent.Setup, entries []entry) {
	for _, e := range entries {
		matcher := jsonedit.StringOf(jsonedit.Member(cmp.Or(e.group, e.node), "matcher"))
		isOwn := func(event agent.HookEvent) bool { return event.Name == e.event && event.Matcher == matcher }
		if slices.Contains([]string{"", "*", ".*"}, matcher) || slices.ContainsFunc(setup.Events, isOwn) {
			continue
		}
		status := Note
		if isGenerated(e.command) {
			status = Fault
		}
		d.add(status, "give coco's entry a group without a matcher", "the entry for %s runs only for %s", e.event, matcher)
	}
}

func (d *doctor) checkCommands(setup agent.Setup, entries []entry, fix string) {
	tried, before := map[string]bool{}, len(d.checks)
	for _, e := range entries {
		if usesPowerShell(setup) {
			e.command = cmp.Or(jsonedit.StringOf(jsonedit.Member(e.node, "powershell")), e.command)
		}
		if tried[e.command] {
			continue
		}
		tried[e.command] = true
		binary := namedBinary(e.command)
		if binary != "" && !isRunnable(binary) {
			d.faultf(fix, "the entry runs %s, which is gone or not executable", binary)
		} else if err := sendTestEvent(setup, e.command, d.ws.Root); err != nil && binary == "" {
			d.faultf("put this coco on PATH, ahead of any other program of that name", "a test event did not get through: %v", err)
		} else if err != nil {
			d.faultf(fix, "a test event did not get through %s: %v", binary, err)
		} else {
			d.okf("a test event went through the installed command")
		}
	}
	d.checks = append(d.checks[:before], slices.Compact(d.checks[before:])...)
}
