package shell

import (
	"path"
	"slices"
	"strings"

	"coco/internal/text"
)

// Code in Python, JavaScript and their like is not parsed. Its paths are pieced together from its
// strings, and the calls that it has anywhere say what may befall them.
const (
	removingCalls text.Words = "rmtree unlink remove rmdir rmSync .rm( rm_r rm_f rimraf emptyDir .delete( rename .move( copytree cpSync extractall"
	writingCalls  text.Words = "DELETE delete DROP drop truncate os.replace( copy write Write file_put_contents dump( save to_csv to_json to_parquet " +
		`commit( 'w "w 'a' "a" 'r+ "r+ '>`
	startingCalls text.Words = "system subprocess popen execSync exec( spawn"
)

// readCode adds the paths in a program's code. As it may only read some, they never spell the line out.
func (r *reader) readCode(code string, p program, s *state) {
	pieces := codeReader{source: source{rest: code}, getenv: func(name string) string { return r.valueOf(name, s) }, known: map[string]string{}}
	pieces.read()
	use, removes := Mentioned, removingCalls.AnyIn(code)
	if removes || writingCalls.AnyIn(code) {
		use = Written
	}
	if slices.Contains(p.args, code) { // the arguments of a one-liner are what it is about
		pieces.found = append(pieces.found, p.args[slices.Index(p.args, code)+1:]...)
	}
	starts := startingCalls.AnyIn(code)
	for _, found := range pieces.found {
		if r.exhausted() {
			return
		}
		if starts && isCommand(found) {
			r.read(found, s.child(p, nil, r.getenv), streams{input: unknown})
		}
		t := touch{name: r.withVariables(found, s), use: use, sweeps: true, shallow: !removes, isPattern: true}
		if strings.Trim(found, "./") == "" || path.Dir(path.Clean(found)) == "/" { // more often a separator, a route or a place to search
			t.use = Mentioned
		}
		r.survey.addIfPath(p.dir, t)
	}
}

// isCommand recognises a string that is a command which destroys, and so worth reading.
func isCommand(found string) bool {
	words := strings.Fields(found)
	return len(words) > 1 && among(path.Base(words[0]), "rm mv cp git find rsync truncate cd sudo")
}

// codeReader finds strings, and joins those that code joins into one path.
type codeReader struct {
	source
	getenv func(string) string
	known  map[string]string // the paths that variables hold

	found    []string
	path     string // the one that is being joined
	variable string // that it is assigned to
	// joiner is what would come between the path and a next piece; "" if nothing joins them.
	joiner    string
	inJoin    bool // a comma joins, as in os.path.join(a, b)
	arguments []string
}

// maxCodeStrings bounds the work on a script that is mostly data.
const maxCodeStrings = 2000

func (c *codeReader) read() {
	for c.rest != "" && len(c.found) < maxCodeStrings {
		switch {
		case c.isAt("'\"`"):
			c.add(c.quoted())
		case isNameByte(c.rest[0]):
			c.word(c.takeWhile(isNameByte))
		case c.isAt("#"), c.take("//"):
			c.takeUpTo("\n")
		default:
			c.punctuation()
		}
	}
	c.endStatement()
}

func (c *codeReader) punctuation() {
	mark := c.rest[0]
	c.rest = c.rest[1:]
	switch {
	case mark == '/', mark == ',' && c.inJoin:
		c.joiner = "/"
	case mark == '+':
		c.joiner = "+"
	case mark == ',':
		c.endPath()
	case mark == '\n' && !c.inJoin, mark == ';':
		c.endStatement()
	case mark == ')' && c.path != "" && !strings.HasPrefix(strings.TrimLeft(c.rest, " )"), ","):
		c.inJoin = false
	}
}

func (c *codeReader) word(word string) {
	switch after := strings.TrimLeft(c.rest, " "); {
	case strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "==") && c.path == "":
		c.variable = word
	case among(word, "join joinpath resolve Path"):
		c.inJoin = true
		if word == "joinpath" {
			c.joiner = "/"
		}
	case among(word, "home homedir") && c.take("()"), word == "HOME":
		c.add(c.getenv("HOME"))
	case word == "require" && c.isAt("("): // a module's name is no piece of the path round it
		c.takeUpTo(")\n")
		c.take(")")
	case word == "parent" && c.path != "":
		c.path += "/.."
	case c.known[word] != "":
		c.add(c.known[word])
	}
}

// quoted reads a string, with the {name} and ${name} in it.
func (c *codeReader) quoted() string {
	quote := c.rest[:1]
	if strings.HasPrefix(c.rest, strings.Repeat(quote, 3)) {
		quote = c.rest[:3]
	}
	c.take(quote)
	var inside strings.Builder
	for c.rest != "" && !c.take(quote) {
		if c.isAt("\n") && among(quote, `' "`) { // it was an apostrophe, or part of a pattern
			return ""
		}
		if c.take("${") || c.take("{") {
			inside.WriteString(c.filled(c.takeUpTo("}\n" + quote)))
			c.take("}")
			continue
		}
		if len(c.rest) > 1 && strings.ContainsAny(c.rest[1:2], `\`+quote) {
			c.take(`\`)
		}
		inside.WriteByte(c.rest[0])
		c.rest = c.rest[1:]
	}
	if inside.String() == "HOME" {
		return c.getenv("HOME")
	}
	return inside.String()
}

func (c *codeReader) filled(expression string) string {
	switch {
	case c.known[expression] != "":
		return c.known[expression]
	case text.ContainsAny(expression, "home", "HOME"):
		return c.getenv("HOME")
	default:
		return someName
	}
}

func (c *codeReader) add(piece string) {
	const maxBytes = 4096
	switch {
	case c.path == "" || c.joiner == "" || len(c.path) > maxBytes:
		c.endPath()
		c.path = piece
	case c.joiner == "+":
		c.path += piece
	default:
		c.path += "/" + piece
	}
	c.joiner = ""
}

func (c *codeReader) endPath() {
	if c.path == "" {
		return
	}
	// A variable that holds the home is the start of other paths, and is found when it is used by itself.
	if c.variable == "" || c.path != c.getenv("HOME") {
		c.found = append(c.found, c.path)
	}
	if c.variable != "" {
		c.known[c.variable], c.variable = c.path, ""
	}
	c.arguments = append(c.arguments, singleQuote(c.path))
	c.path, c.joiner = "", ""
}

// endStatement also takes the statement's strings for the words of a command, as in ["rm", "-rf", folder].
func (c *codeReader) endStatement() {
	c.endPath()
	if command := strings.Join(c.arguments, " "); len(c.arguments) > 1 {
		c.found = append(c.found, strings.Replace(command, "'", "", 2))
	}
	c.arguments, c.variable, c.inJoin = nil, "", false
}
