package install

import (
	"cmp"
	"runtime"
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
		count := len(commands)
		switch {
		case count > 1:
			doubled = append(doubled, event.Name)
		case count == 1 && version != "" && !event.KnownTo(version):
			unknown = append(unknown, event.Name)
		case count == 0 && (event.Recent || !event.KnownTo(version)):
			optional = append(optional, event.Name+" (from version "+event.Since+")")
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
		d.notef("optional events left out: %s. Once the agent on your PATH has that version, `coco install` without --shared adds them", strings.Join(optional, ", "))
	}
}

// checkMatchers looks for entries that see only some of their events. In the user's own that may be meant.
func (d *doctor) checkMatchers(setup agent.Setup, entries []entry, fix string) {
	for _, e := range entries {
		var event agent.HookEvent
		i := slices.IndexFunc(setup.Events, func(known agent.HookEvent) bool { return known.Name == e.event })
		if i >= 0 {
			event = setup.Events[i]
		}
		matcher, wanted := e.matcher(), matcherFor(event, entries)
		renewable := isGenerated(e.command) && e.hasOwnGroup()
		switch {
		case matcher == wanted:
		case slices.Contains([]string{"", "*", ".*"}, matcher): // it sees them all
		case renewable:
			d.faultf(fix, "the entry for %s runs only for %s", e.event, matcher)
		case isGenerated(e.command):
			d.faultf("give coco's entry a group without a matcher", "the entry for %s runs only for %s", e.event, matcher)
		default:
			d.add(Note, "give coco's entry a group without a matcher", "the entry for %s runs only for %s", e.event, matcher)
		}
	}
}

func (d *doctor) checkCommands(setup agent.Setup, entries []entry, fix string) {
	tried, before := map[string]bool{}, len(d.checks)
	for _, e := range entries {
		if runtime.GOOS == "windows" {
			e.command = cmp.Or(jsonedit.StringOf(jsonedit.Member(e.node, "powershell")), e.command)
		}
		if !tried[e.command] {
			tried[e.command] = true
			d.checkCommand(setup, e.command, fix, "the installed command")
		}
	}
	d.checks = append(d.checks[:before], slices.Compact(d.checks[before:])...)
}

func (d *doctor) checkCommand(setup agent.Setup, command, fix, what string) {
	binary := namedBinary(command)
	if binary != "" && !isRunnable(binary) {
		d.faultf(fix, "the entry runs %s, which is gone or not executable", binary)
		return
	}
	err := sendTestEvent(setup, command, d.ws.Root)
	switch {
	case err == nil:
		d.okf("a test event went through %s", what)
	case strings.HasPrefix(command, powerShellStart) && runtime.GOOS != "windows":
		d.faultf(fix, "a test event did not get through: %v", err)
	case binary == "":
		d.faultf("put this coco on PATH, ahead of any other program of that name", "a test event did not get through: %v", err)
	default:
		d.faultf(fix, "a test event did not get through %s: %v", binary, err)
	}
}
