package shell

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// startTask reads a task of the project's own, such as `npm run clean`, and reports whether the program runs one.
func (r *reader) startTask(p program, s *state) bool {
	if !among(p.name, "npm pnpm yarn bun make gmake") {
		return false
	}
	if p.isUpkeep() && r.survey.upkept == "" {
		r.survey.upkept = r.survey.locate(r.survey.workTree(p.dir), "")
		defer func() { r.survey.upkept = "" }()
		s = s.afterUnreadCode() // they set many variables of their own
	}
	p.dir = join(p.dir, cmp.Or(p.options(runnerFlags).value("-C --prefix --dir --cwd"), "."))
	lines := r.packageScripts(p)
	if among(p.name, "make gmake") {
		lines = r.recipes(p)
	}
	for _, line := range lines {
		r.read(line, s.child(p, nil, r.getenv), streams{input: unknown})
	}
	return len(lines) > 0
}

func (r *reader) packageScripts(p program) (lines []string) {
	scripts := gjson.Get(r.survey.content(p.dir, "package.json"), "scripts")
	for _, stage := range [...]string{"pre", "", "post"} {
		if line := scripts.Get(gjson.Escape(stage + p.task())).Str; line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// recipes are the commands of make's targets and of those that they depend on, with plain variables filled in.
func (r *reader) recipes(p program) (lines []string) {
	if p.hasShort("n") {
		return nil
	}
	o := p.options(runnerFlags)
	file := readMakefile(r.survey.content(p.dir, cmp.Or(o.value("-f"), "Makefile")))
	var goals []string
	for _, operand := range o.operands {
		if name, value, isSetting := strings.Cut(operand, "="); isSetting {
			file.variables[name] = value
		} else {
			goals = append(goals, operand)
		}
	}
	if len(goals) == 0 {
		goals = []string{file.firstGoal}
	}
	for ; len(goals) > 0; goals = goals[1:] {
		rule := file.rules[goals[0]]
		delete(file.rules, goals[0])
		goals = append(goals, rule.needs...)
		for _, command := range rule.commands {
			lines = append(lines, file.expanded(command, 0))
		}
	}
	return lines
}

type makefile struct {
	variables map[string]string
	rules     map[string]makeRule
	firstGoal string
}

type makeRule struct{ needs, commands []string }

func readMakefile(content string) makefile {
	file := makefile{variables: map[string]string{"RM": "rm -f", "MAKE": "make", "HOME": "$$HOME", "CURDIR": "."}, rules: map[string]makeRule{}}
	target := ""
	for line := range strings.SplitSeq(strings.ReplaceAll(content, "\\\n", " "), "\n") {
		name, value, isSetting := strings.Cut(line, "=")
		switch rule := file.rules[target]; {
		case strings.HasPrefix(line, "\t"):
			rule.commands = append(rule.commands, strings.TrimLeft(line, "\t @-+"))
			file.rules[target] = rule
		case isSetting && isName(strings.TrimRight(name, " :?")):
			file.variables[strings.TrimRight(name, " :?")] = strings.TrimSpace(value)
		case strings.Contains(line, ":") && !strings.HasPrefix(line, "#"):
			target, value, _ = strings.Cut(line, ":")
			needs, _, _ := strings.Cut(value, "#")
			target = strings.TrimSpace(target)
			file.rules[target] = makeRule{needs: strings.Fields(needs)}
			if file.firstGoal == "" && !strings.HasPrefix(target, ".") {
				file.firstGoal = target
			}
		}
	}
	return file
}

func (m makefile) expanded(command string, depth int) string {
	var line strings.Builder
	for s := (source{rest: command}); s.rest != ""; {
		line.WriteString(s.takeUpTo("$"))
		switch {
		case s.take("$$"):
			line.WriteString("$")
		case s.take("$("), s.take("${"):
			value, isSet := m.variables[s.takeUpTo(")}")]
			s.skip(")}")
			if !isSet || depth >= maxDepth/2 || line.Len() > maxScriptBytes {
				value = unknown
			}
			line.WriteString(m.expanded(value, depth+1))
		case s.take("$"):
			line.WriteString(unknown)
		}
	}
	return line.String()
}
