package shell

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"coco/internal/text"
)

// cmdlet gives the Unix command that does to files what one of PowerShell's or cmd's does.
type cmdlet struct {
	names text.Words // in lower case
	// In the command, {path} and {to} stand for its first two parameters.
	command string
	// A cmdlet that is fed takes its paths from a pipe, if it is given none.
	isFed bool
	// special, if set, gives the command for the parameters that need another; or else "".
	special func(parameters) string
}

var cmdlets = []cmdlet{
	{names: "remove-item ri rm del erase rd rmdir", command: "rm -- {path} {to}", isFed: true, special: removeSome},
	{names: "clear-content clc", command: "truncate -- {path}", isFed: true},
	{names: "set-content add-content ac out-file export-csv export-clixml tee-object", command: "tee -- {path}"},
	{names: "new-item ni", command: "tee -- {path}", special: newItem},
	{names: "mkdir md", command: "mkdir -- {path} {to}"},
	{names: "move-item mi mv move", command: "mv -- {path} {to}", isFed: true, special: intoThisFolder},
	{names: "copy-item cpi cp copy", command: "cp -- {path} {to}", isFed: true, special: intoThisFolder},
	{names: "rename-item rni ren rename", command: `mv -T -- {path} "$(dirname {path})"/{to}`, isFed: true},
	{names: "compress-archive", command: "tar cf {to} -- {path}"},
	{names: "expand-archive", command: "unzip {path} -d {to}", special: intoThisFolder},
	{names: "invoke-webrequest iwr invoke-restmethod irm", command: "curl {path}", special: download},
	{names: "invoke-expression iex", command: "pwsh -c {path}"},
	{names: "invoke-pester", command: "Invoke-Pester {path}"},
	{names: "get-childitem gci ls dir", command: "ls -d -- {path}", special: listSome},
	{names: "get-item gi resolve-path convert-path", command: "ls -d -- {path}"},
	{names: "get-content gc cat type", command: "cat -- {path}"},
	{names: "set-location sl cd chdir", command: "cd -- {path}"},
	{names: "push-location", command: "pushd {path}"},
	{names: "pop-location", command: "popd"},
	{names: "get-location gl", command: "pwd"},
	{names: "join-path", command: "echo {path}/{to}"},
	{names: "split-path", command: "dirname {path}", special: onlyPlain},
	{names: "write-output write", command: "echo {path} {to}"},
	{names: "start-sleep", command: "sleep"},
	{names: "get-date", command: "date"},
	{names: "select-string sls findstr", command: "grep -l -e ."},
	// These pass on some of their input.
	{names: "where-object where ? select-object select sort-object sort get-unique", command: "tac", special: keepsItems},
	{names: "write-host write-error write-warning write-verbose out-null out-host set-strictmode return throw exit break continue", command: ":"},
	{
		names: "test-path measure-object measure group-object compare-object format-table ft format-list fl format-hex out-string " +
			"convertfrom-json convertto-json convertfrom-csv import-csv get-command gcm get-process get-service get-member get-filehash " +
			"get-itemproperty get-acl get-psdrive get-nettcpconnection get-ciminstance get-help",
		command: "stat",
	},
}

func cmdletNamed(name string) (cmdlet, bool) {
	name = strings.ToLower(name)
	at := slices.IndexFunc(cmdlets, func(c cmdlet) bool { return c.names.Has(name) })
	if at < 0 {
		return cmdlet{}, false
	}
	return cmdlets[at], true
}

// isCmdlet recognises a name that only PowerShell has.
func isCmdlet(name string) bool {
	verb, noun, _ := strings.Cut(name, "-")
	if verb == "" || noun == "" {
		return false
	}
	_, isKnown := cmdletNamed(name)
	return isKnown || among(verb, "ForEach Get Set New Remove Start Stop Invoke Import Add") && noun != strings.ToLower(noun)
}

// windowsCommand translates one command. A program's arguments stay as they are.
func windowsCommand(name argument, args []argument, isPiped bool) string {
	c, isKnown := cmdletNamed(name.bare)
	if !isKnown {
		return name.code + " " + codeOf(args)
	}
	var switches string
	if cmdPrograms.Has(strings.ToLower(name.bare)) {
		args, switches = withoutSwitches(args)
	}
	given := parametersOf(args)
	given.command = c.command
	given.recurses = given.recurses || strings.Contains(switches, "s") && !among(strings.ToLower(name.bare), "rd rmdir")
	given.isFed = c.isFed && isPiped && given.takeFromPipe()
	command := c.command
	if c.special != nil {
		command = cmp.Or(c.special(given), command)
	}
	if given.pretends {
		command = "stat"
	}
	if given.isFed {
		command = "while read " + ownName("item") + "; do " + command + "\ndone"
	}
	return given.fill(command)
}

// parameters are a cmdlet's arguments, in Bash.
type parameters struct {
	command    string
	positional []string
	named      map[string]string

	recurses, pretends, isFed bool
	hasSwitches               bool
}

// valuedParameters are those that take a value, which is then no path.
const valuedParameters text.Words = "path literalpath filepath destination destinationpath newname childpath name uri outfile filter include exclude " +
	"itemtype type value inputobject encoding erroraction ea totalcount head tail first last skip depth pattern expandproperty property " +
	"width delimiter target compressionlevel method headers body"

func parametersOf(args []argument) parameters {
	p := parameters{named: map[string]string{}}
	for i := 0; i < len(args); i++ {
		flag, isFlag := strings.CutPrefix(strings.ToLower(args[i].bare), "-")
		name := valuedParameter(flag)
		switch {
		case !isFlag:
			p.positional = append(p.positional, args[i].code)
		case name != "" && i+1 < len(args) && !strings.HasPrefix(args[i+1].bare, "-"):
			i++
			p.named[name] = args[i].code
		default:
			p.hasSwitches = true
			p.recurses = p.recurses || among(flag, "r re rec recurse")
			p.pretends = p.pretends || flag == "whatif"
			p.named[flag] = args[i].code // it may hold a command, as in -Force:$(…)
		}
	}
	return p
}

// valuedParameter completes a name, which may be cut short.
func valuedParameter(flag string) string {
	if valuedParameters.Has(flag) {
		return flag
	}
	for name := range strings.FieldsSeq(string(valuedParameters)) {
		if len(flag) > 2 && flag != "file" && strings.HasPrefix(name, flag) {
			return name
		}
	}
	return ""
}

func (p *parameters) takeFromPipe() bool {
	if p.namedPath() != "" {
		return false
	}
	p.named["path"] = ownVariable("item")
	return true
}

func (p parameters) namedPath() string {
	return cmp.Or(p.named["path"], p.named["literalpath"], p.named["filepath"], p.named["uri"])
}

// ends are the first two parameters. Any further ones without a name go with the second.
func (p parameters) ends() (path, to string) {
	path, rest := p.namedPath(), p.positional
	if path == "" {
		path, rest = first(rest), afterFirst(rest)
	}
	return path, cmp.Or(p.named["destination"], p.named["destinationpath"], p.named["newname"], p.named["childpath"], strings.Join(rest, " "))
}

func (p parameters) fill(command string) string {
	path, to := p.ends()
	command = strings.NewReplacer("{path}", path, "{to}", to).Replace(command)
	var leftOut []string
	for _, code := range slices.Concat(p.positional, slices.Sorted(maps.Values(p.named))) {
		if !strings.Contains(command, code) {
			leftOut = append(leftOut, code)
		}
	}
	return after(strings.Join(leftOut, " "), command)
}

func (p parameters) picks() bool {
	return p.named["filter"]+p.named["include"]+p.named["exclude"] != ""
}

// hasPattern reports whether the path ends in a wildcard, which under -Recurse or /s is matched at any depth.
func (p parameters) hasPattern() bool {
	path, _ := p.ends()
	return text.ContainsAny(path, "'*'", "'?'")
}

// below stands for some of the files in the path, or in the folder of its pattern.
func (p parameters) below() string {
	path, _ := p.ends()
	switch {
	case path == "":
		return "find ."
	case p.hasPattern():
		return `find "$(dirname ` + strings.NewReplacer("'*'", "x", "'?'", "x").Replace(path) + `)"`
	default:
		return "find {path}"
	}
}

func removeSome(p parameters) string {
	isDeepDel := p.recurses && !p.hasSwitches && p.hasPattern()
	if p.picks() || isDeepDel {
		return p.below() + " -delete"
	}
	return ""
}

func listSome(p parameters) string {
	path, pattern := p.ends()
	switch {
	case p.recurses, p.named["include"]+p.named["exclude"]+p.named["depth"] != "":
		return p.below()
	case p.hasPattern():
		return ""
	default:
		return "ls -d -- " + cmp.Or(path, ".") + "/" + cmp.Or(p.named["filter"], pattern, "*") + " | tac"
	}
}

func newItem(p parameters) string {
	name := "{path}"
	if path, _ := p.ends(); p.named["name"] != "" {
		name = cmp.Or(path, ".") + "/" + p.named["name"]
	}
	if strings.Contains(strings.ToLower(p.named["itemtype"]+p.named["type"]), "dir") {
		return "mkdir -- " + name
	}
	return "tee -- " + name
}

func intoThisFolder(p parameters) string {
	if _, to := p.ends(); to == "" {
		return strings.Replace(p.command, "{to}", ".", 1)
	}
	return ""
}

func download(p parameters) string {
	if file := p.named["outfile"]; file != "" {
		return "curl -o " + file
	}
	return ""
}

func onlyPlain(p parameters) string {
	if p.hasSwitches && p.named["parent"] == "" {
		return "stat"
	}
	return ""
}

func keepsItems(p parameters) string {
	if expanded := p.named["expandproperty"]; expanded != "" && !strings.EqualFold(expanded, "'FullName'") {
		return "stat"
	}
	return ""
}
