package shell

import (
	"os"
	"strconv"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// These stand in a word for what only the running shell knows. Unicode keeps the code points out of text.
const (
	// unknown is any text, so "src/" + unknown is some file below src, as find prints it.
	unknown = "\ufdd0"
	// someName is part of one name, such as a date or a process id.
	someName = "\ufdd1"
	// throughLinks follows unknown where the file may lie behind a symbolic link.
	throughLinks = "\ufdd2"
)

// maxWordBytes bounds a word, which a loop can double at each turn.
const maxWordBytes = 16 << 20

func isKnown(word string) bool {
	return !strings.Contains(word, unknown) && !strings.Contains(word, someName)
}

// quoting is where a part of a word stands.
type quoting int

const (
	unquoted quoting = iota
	inDoubleQuotes
	inHereDocument
)

// expansion turns the parts of one word into the arguments that a program gets.
//
// The parser's module has a package for this, but it links os/user, and so the C library, into
// every hook, and it has no way to leave a part unknown.
type expansion struct {
	reader *reader
	state  *state
	splits bool // an unquoted value is split at white space

	fields    []field
	open      bool // the last field may still grow
	size      int
	hiddenToo bool // a zsh qualifier says to match hidden files
}

// field is one argument, before its wildcards are matched.
type field struct {
	text    string
	pattern string // the text, with what was quoted escaped
}

// fields expands words into arguments.
func (r *reader) fields(words []*syntax.Word, s *state) []string {
	args := make([]string, 0, len(words))
	for _, word := range words {
		if plain := plainText(word); plain != "" {
			args = append(args, plain)
			continue
		}
		for _, parts := range withoutBraces(word) {
			e := expansion{reader: r, state: s, splits: true}
			e.addWord(parts)
			for _, f := range e.fields {
				args = append(args, r.matches(f, s, e.hiddenToo)...)
			}
		}
	}
	return args
}

// plainText is the text of a word in which nothing expands, as in most words.
func plainText(word *syntax.Word) string {
	if len(word.Parts) != 1 {
		return ""
	}
	literal, isLiteral := word.Parts[0].(*syntax.Lit)
	if !isLiteral || strings.ContainsAny(literal.Value, `\~*?[{(`) {
		return ""
	}
	return literal.Value
}

func (r *reader) matches(f field, s *state, hiddenToo bool) []string {
	if r.survey == nil || !hasWildcard(f.pattern) {
		return []string{f.text}
	}
	if !isKnown(f.text) {
		return []string{f.text}
	}
	if found := r.survey.glob(s.dir, f.pattern, matching{hiddenToo: hiddenToo || s.globsHidden || s.isWindows, anyCase: s.isWindows}); len(found) > 0 {
		return found
	}
	return []string{f.text}
}

// text expands a word that is neither split nor matched, such as the value in an assignment.
func (r *reader) text(word *syntax.Word, s *state) string { return r.whole(word, s).text }

func (r *reader) whole(word *syntax.Word, s *state) field {
	if word == nil {
		return field{}
	}
	e := expansion{reader: r, state: s}
	e.addWord(word.Parts)
	if len(e.fields) == 1 {
		return e.fields[0]
	}
	return field{e.joined(), escaped(e.joined())}
}

// FixedText is a word without its quotes, and without what only the running shell knows.
func FixedText(word *syntax.Word) string {
	return strings.ReplaceAll(new(reader).text(word, &state{}), unknown, "")
}

func (e *expansion) joined() string {
	texts := make([]string, len(e.fields))
	for i, f := range e.fields {
		texts[i] = f.text
	}
	return strings.Join(texts, " ")
}

func (e *expansion) add(text, pattern string) {
	e.size += len(text)
	if e.size > maxWordBytes {
		text, pattern = unknown, unknown
	}
	if !e.open {
		e.fields, e.open = append(e.fields, field{}), true
	}
	last := &e.fields[len(e.fields)-1]
	last.text += text
	last.pattern += pattern
}

func (e *expansion) addQuoted(text string) { e.add(text, escaped(text)) }

func (e *expansion) addWord(parts []syntax.WordPart) {
	if len(parts) > 0 {
		if rest, isAtHome := e.addTilde(parts[0]); isAtHome {
			e.addUnquoted(rest)
			parts = parts[1:]
		}
	}
	e.addParts(parts, unquoted)
}

// addTilde adds the folder for a leading ~ or ~name, and returns the rest of that part.
func (e *expansion) addTilde(part syntax.WordPart) (rest string, added bool) {
	literal, isLiteral := part.(*syntax.Lit)
	if !isLiteral || e.reader.survey == nil {
		return "", false
	}
	first, _, _ := strings.Cut(literal.Value, "/")
	user, hasTilde := strings.CutPrefix(first, "~")
	if !hasTilde {
		return "", false
	}
	home := e.reader.valueOf("HOME", e.state)
	switch user {
	case "", e.reader.valueOf("USER", e.state):
		e.addQuoted(home)
	case "+":
		e.addQuoted(e.state.dir)
	case "-":
		e.addQuoted(e.reader.valueOf("OLDPWD", e.state))
	default: // homes lie side by side
		if _, err := os.Stat(home + "/../" + user); err != nil {
			return "", false
		}
		e.addQuoted(home + "/../" + user)
	}
	return literal.Value[len(first):], true
}

func (e *expansion) addParts(parts []syntax.WordPart, at quoting) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			e.addLiteral(part.Value, at)
		case *syntax.SglQuoted:
			e.addQuoted(singleQuoted(part))
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				e.addQuoted("")
			}
			e.addParts(part.Parts, inDoubleQuotes)
		case *syntax.ParamExp:
			e.addVariable(e.reader.parameter(part, e.state), at)
		case *syntax.CmdSubst:
			e.addValues([]string{strings.TrimRight(e.reader.capture(part.Stmts, e.state), "\n")}, at)
		case *syntax.ArithmExp:
			e.reader.scan(part, e.state)
			e.addQuoted(e.reader.someName())
		case *syntax.ExtGlob:
			e.reader.scan(part, e.state)
			e.addQuoted(e.reader.someName())
		default:
			e.reader.scan(part, e.state)
			e.addQuoted(unknown)
		}
	}
}

// someName is a part of a name that cannot be worked out. Only a survey can look for what fits it.
func (r *reader) someName() string {
	if r.survey == nil {
		return unknown
	}
	return someName
}

func singleQuoted(part *syntax.SglQuoted) string {
	if !part.Dollar {
		return part.Value
	}
	return withEscapes(part.Value)
}

// withEscapes reads the backslashes of $'...' and of printf.
func withEscapes(text string) string {
	text = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `\"`, `"`, `\"`, "\n", `\n`).Replace(text)
	plain, err := strconv.Unquote(`"` + text + `"`)
	if err != nil {
		return unknown
	}
	return plain
}

func (e *expansion) addLiteral(text string, at quoting) {
	switch {
	case at == unquoted && strings.HasPrefix(text, "(") && e.splits:
		e.addZshGroup(text)
	case at == unquoted:
		e.addUnquoted(text)
	case !strings.Contains(text, `\`):
		e.addQuoted(text)
	case at == inDoubleQuotes:
		e.addQuoted(strings.NewReplacer(`\\`, `\`, `\$`, `$`, "\\`", "`", `\"`, `"`).Replace(text))
	default:
		e.addQuoted(strings.NewReplacer(`\\`, `\`, `\$`, `$`, "\\`", "`").Replace(text))
	}
}

func (e *expansion) addUnquoted(literal string) {
	var text, pattern strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] != '\\' || i+1 == len(literal) {
			text.WriteByte(literal[i])
			pattern.WriteByte(literal[i])
			continue
		}
		if !isWindowsPath(text.String(), literal[i+1]) {
			i++
		}
		text.WriteByte(literal[i])
		pattern.WriteString(escaped(literal[i : i+1]))
	}
	if text.Len() > 0 {
		e.add(text.String(), pattern.String())
	}
}

// isWindowsPath reports whether a backslash between these divides a path. Nobody escapes a letter but to hide a flag.
func isWindowsPath(before string, next byte) bool {
	if before == "" || before[0] == '-' {
		return false
	}
	return isNameByte(next) || unicode.IsLetter(rune(next))
}

func (e *expansion) addVariable(values []string, at quoting) {
	if at == unquoted && e.keepsWhole(values) {
		at = inDoubleQuotes
	}
	e.addValues(values, at)
}

// addValues adds the value of a variable or a command. Those of an array become a field each.
func (e *expansion) addValues(values []string, at quoting) {
	for i, value := range values {
		if i > 0 {
			e.open = false
		}
		switch {
		case at != unquoted:
			e.addQuoted(value)
		case e.splits:
			e.addSplit(value)
		default:
			e.add(value, value)
		}
	}
}

func (e *expansion) addSplit(value string) {
	blanks := " \t\n"
	if e.state.isWindows {
		blanks = "\n"
	}
	for value != "" {
		end := strings.IndexAny(value, blanks)
		switch {
		case end == 0:
			e.open, value = false, value[1:]
			continue
		case end < 0:
			end = len(value)
		}
		e.add(value[:end], strings.ReplaceAll(value[:end], `\`, `\\`))
		value = value[end:]
	}
}

// capture visits commands in a subshell, and returns what they would print.
func (r *reader) capture(statements []*syntax.Stmt, s *state) string {
	var printed strings.Builder
	r.list(statements, []*state{s}, streams{input: unknown, output: &printed, piped: true})
	return printed.String()
}
