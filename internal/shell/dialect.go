package shell

import (
	"encoding/base64"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"coco/internal/text"
)

// dialect is the language of a line. PowerShell and cmd are translated into Bash, so that one reader serves all.
type dialect int

const (
	unstated dialect = iota // the line's own signs must tell
	posix                   // Bash or zsh
	powerShell
	cmd
)

func (d dialect) isWindows() bool { return d == powerShell || d == cmd }

// parse returns the line's tree and the dialect that it was read in. The tree is nil if it cannot be read.
func parse(line string, d dialect) (*syntax.File, dialect) {
	if len(line) > maxLineBytes {
		return nil, d
	}
	if d.isWindows() {
		return translate(line, d), d
	}
	tree := parseAs(line, syntax.LangBash)
	if d == unstated {
		if shown := dialectShown(line, tree); shown.isWindows() {
			return translate(line, shown), shown
		}
	}
	// Bash takes these for a file named ! and for patterns of its own.
	if tree == nil || text.ContainsAny(line, ">!", "*(N", "*(.", "*(/", "*(D", "*(om") {
		if inZsh := parseAs(line, syntax.LangZsh); inZsh != nil {
			return inZsh, posix
		}
	}
	return tree, posix
}

func parseAs(line string, language syntax.LangVariant) *syntax.File {
	tree, err := syntax.NewParser(syntax.Variant(language)).Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	return tree
}

func translate(line string, from dialect) *syntax.File {
	convert := fromPowerShell
	if from == cmd {
		convert = fromCmd
	}
	inBash, isWhole := convert(line)
	if !isWhole {
		return nil
	}
	return parseAs(inBash, syntax.LangBash)
}

// dialectShown goes by the commands that Bash would run, or if Bash cannot read the line, by all its words.
func dialectShown(line string, tree *syntax.File) dialect {
	if tree == nil {
		return dialectOfText(line)
	}
	shown := posix
	syntax.Walk(tree, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			shown = max(shown, dialectOfCall(node))
		case *syntax.ParamExp:
			if node.Short && strings.HasPrefix(line[node.Pos().Offset():], "$env:") {
				shown = max(shown, powerShell)
			}
		}
		return true
	})
	if shown == powerShell && dialectOfText(line) == cmd {
		return cmd
	}
	return shown
}

func dialectOfCall(call *syntax.CallExpr) dialect {
	if len(call.Args) == 0 {
		return posix
	}
	name, next := call.Args[0].Lit(), ""
	if len(call.Args) > 1 {
		next = strings.ToLower(call.Args[1].Lit())
	}
	switch {
	case cmdPrograms.Has(strings.ToLower(name)) && among(next, "/s /q /f /d /y /b /s/q"):
		return cmd
	case isCmdlet(name), among(name, "del erase rd ri ren gci sls"):
		return powerShell
	case name == "" && next == "=", among(next, "-recurse -force -path -literalpath") && among(name, "rm rmdir cp mv ls"):
		return powerShell
	default:
		return posix
	}
}

func dialectOfText(line string) dialect {
	words := strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(" \t\r\n;|&(){}=", c) })
	switch start := strings.ToLower(strings.TrimSpace(line)); {
	case text.HasAnyPrefix(start, "if exist ", "if not exist ", "for %", "for /", "@echo "):
		return cmd
	case text.HasAnyPrefix(start, "& ", "[system.", "[io."), strings.Contains(line, "$env:"), slices.ContainsFunc(words, isCmdlet):
		return powerShell
	case slices.ContainsFunc(words, hasCmdVariable):
		return cmd
	default:
		return posix
	}
}

func hasCmdVariable(word string) bool {
	parts := strings.Split(word, "%")
	return len(parts) > 2 && len(parts[1]) > 1 && syntax.ValidName(parts[1])
}

// startWindowsShell reads the line that PowerShell or cmd is given, and reports whether that is all that the program does.
func (r *reader) startWindowsShell(p program, s *state, io streams) bool {
	var line string
	d := powerShell
	switch strings.ToLower(p.name) {
	case "powershell", "pwsh":
		line = r.powerShellLine(p)
	case "cmd":
		d, line = cmd, cmdLine(p.args)
	default:
		return false
	}
	if line == unknown {
		return false
	}
	_, wasRead := r.readIn(d, line, s.child(p, nil, r.getenv), io)
	return wasRead && isKnown(line) && !p.fed
}

func (r *reader) powerShellLine(p program) string {
	const valued text.Words = "-executionpolicy -ep -ex -windowstyle -w -inputformat -outputformat -version"
	for i := 0; i < len(p.args); i++ {
		arg, rest := strings.ToLower(p.args[i]), p.args[i+1:]
		switch {
		case valued.Has(arg):
			i++
		case among(arg, "-command -c") && (len(rest) == 0 || rest[0] == "-"):
			return p.input
		case among(arg, "-command -c"):
			return strings.Join(rest, " ")
		case among(arg, "-encodedcommand -enc -ec -e"):
			return decodedCommand(first(rest))
		case among(arg, "-file -f"):
			return r.content(p.dir, withSlashes(first(rest)))
		case path.Ext(arg) == ".ps1":
			return r.content(p.dir, withSlashes(p.args[i]))
		case !strings.HasPrefix(arg, "-"):
			return strings.Join(p.args[i:], " ")
		}
	}
	return p.input
}

// decodedCommand reads UTF-16 in base64.
func decodedCommand(encoded string) string {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return unknown
	}
	var line strings.Builder
	for i := 0; i+1 < len(data); i += 2 {
		line.WriteRune(rune(data[i]) | rune(data[i+1])<<8)
	}
	return line.String()
}

func cmdLine(args []string) string {
	at := slices.IndexFunc(args, func(arg string) bool { return among(strings.ToLower(arg), "/c //c /k") }) // Git Bash needs //c
	if at < 0 {
		return unknown
	}
	words := args[at+1:]
	if len(words) == 1 {
		return words[0]
	}
	return strings.Join(mapped(words, func(word string) string {
		if strings.Contains(word, " ") {
			return `"` + word + `"`
		}
		return strings.Replace(word, "//", "/", 1)
	}), " ")
}
