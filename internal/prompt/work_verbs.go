package prompt

import (
	"slices"
	"strings"

	"coco/internal/filename"
	"coco/internal/text"
)

const (
	fixVerbs     text.Words = "fix debug repair resolve investigate diagnose troubleshoot patch hotfix bugfix correct"
	buildVerbs   text.Words = "implement scaffold develop bootstrap architect"
	makeVerbs    text.Words = "build create add write make set setup introduce design generate stand spin need feat"
	reshapeVerbs text.Words = "refactor rewrite migrate split extract port convert replace move merge break decouple turn switch consolidate"
	rebuildVerbs text.Words = "rearchitect restructure reorganize reorganise redesign overhaul modularize modularise"
	editVerbs    text.Words = "change update rename remove delete bump edit tweak adjust improve optimize optimise clean handle use upgrade finish integrate"
	errandVerbs  text.Words = "commit push pull rebase checkout stash open read list find search grep look check print install deploy"

	moduleNouns text.Words = "service services microservice microservices module modules package packages subsystem library layer api backend frontend " +
		"system pipeline app application cli sdk crate daemon server gateway framework engine architecture monolith monorepo codebase platform"
	featureNouns text.Words = "feature features support flow workflow authentication authorization integration dashboard endpoints oauth sso pagination"
	smallNouns   text.Words = "function method variable line lines loop constant import imports helper getter flag field parameter regex condition"
	proseNouns   text.Words = "docs doc documentation readme changelog comment comments docstring docstrings guide tutorial notes adr diagram " +
		"wording paragraph plan proposal summary overview description message"
	layoutNouns text.Words = "formatting indentation whitespace lint linting linter prettier gofmt"
	// linkWords end the thing that a verb acts on.
	linkWords text.Words = "to in for of on with that which from into so using at as by about where when called named under across like based"
)

// requestKind classifies one clause. After "the", the word in the verb's place is a noun.
func requestKind(verb string, rest []string, isNoun bool) Kind {
	words := append([]string{verb}, rest...)
	object := rest
	end := slices.IndexFunc(rest, linkWords.Has)
	if end >= 0 {
		object = rest[:end]
	}
	object = slices.DeleteFunc(slices.Clone(object), text.Words("please now first too again today up out me us").Has)
	head := ""
	if len(object) > 0 {
		head = object[len(object)-1]
	}
	verb = baseForm(verb)
	switch {
	case text.Words("continue keep").Has(verb) && len(rest) > 0 && strings.HasSuffix(rest[0], "ing"):
		return requestKind(rest[0], rest[1:], false)
	case isNoun || text.Words("failed fails error succeeded passed").HasAny(rest[:min(len(rest), 1)]):
		return Unclear
	case verb == "a" || verb == "an" || verb == "new": // "we need a new billing service"
		if slices.Contains(words[:min(len(words), 2)], "new") && moduleNouns.Has(head) && !text.Words("is was has").HasAny(words) {
			return Structural
		}
		return Unclear
	case text.Words("run rerun test execute").Has(verb):
		return TestRun
	case text.Words("format reformat lint indent gofmt prettier").Has(verb):
		return Formatting
	case text.Words("document proofread reword docs").Has(verb):
		return Documentation
	case errandVerbs.Has(verb):
		return Talk
	case !isWorkVerb(verb):
		return Unclear
	case layoutNouns.Has(head) || (len(object) > 1 && layoutNouns.Has(object[len(object)-2]) && fixVerbs.Has(verb)):
		return Formatting
	case isAboutProse(head, rest):
		return Documentation
	case head == "typo":
		return SingleFile
	}
	return workKind(verb, head, object, rest)
}

func workKind(verb, head string, object, rest []string) Kind {
	small := smallNouns.Has(head)
	switch {
	case fixVerbs.Has(verb), head == "fix", head == "workaround":
		return BugFix
	case verb == "add" && text.Words("package library crate framework sdk").Has(head) && !slices.Contains(object, "new"):
		return Edit // a dependency
	case buildVerbs.Has(verb) && moduleNouns.Has(head), makeVerbs.Has(verb) && isNewThing(object) && moduleNouns.Has(head):
		return Structural
	case verb == "build" && !isNewThing(object):
		return TestRun // "build the app"
	case small, text.Words("test tests it this that them").Has(head):
		return Edit
	case rebuildVerbs.Has(verb) && (moduleNouns.HasAny(rest) || text.Words("project repo repository").Has(head) || verb == "rearchitect"):
		return Structural
	case reshapeVerbs.Has(verb) && reshapesModules(verb, head, rest):
		return Structural
	case text.Words("review audit").Has(verb):
		if moduleNouns.Has(head) || text.Words("pr branch request security project repo").HasAny(rest) {
			return Feature
		}
		return Unclear
	case buildVerbs.Has(verb) && len(object) > 0, rebuildVerbs.Has(verb) && len(object) > 1, verb == "build",
		makeVerbs.Has(verb) && featureNouns.Has(head), text.Words("refactor rewrite migrate port").Has(verb) && moduleNouns.HasAny(rest):
		return Feature
	}
	return Edit
}

func isWorkVerb(verb string) bool {
	return fixVerbs.Has(verb) || buildVerbs.Has(verb) || makeVerbs.Has(verb) || reshapeVerbs.Has(verb) || rebuildVerbs.Has(verb) ||
		editVerbs.Has(verb) || verb == "review" || verb == "audit"
}

// baseForm turns "implementing", "creating" and "splitting" into their verbs.
func baseForm(word string) string {
	stem, found := strings.CutSuffix(word, "ing")
	if found && len(stem) > 2 {
		for _, verb := range [...]string{stem, stem + "e", stem[:len(stem)-1]} {
			if isWorkVerb(verb) {
				return verb
			}
		}
	}
	return word
}

// isNewThing tells "add a billing service" from "add the lodash package".
func isNewThing(object []string) bool {
	return slices.Contains(object, "new") || (len(object) > 1 && (object[0] == "a" || object[0] == "an"))
}

func isAboutProse(head string, rest []string) bool {
	if proseNouns.Has(head) || filename.IsDocument(head) {
		return true
	}
	// "Add a section to the README", but not "implement the service in spec.md".
	last := ""
	if len(rest) > 0 {
		last = rest[len(rest)-1]
	}
	return (text.Words("docs documentation").Has(last) || filename.IsDocument(last)) && !moduleNouns.Has(head) && !featureNouns.Has(head) &&
		!text.Words("from described per following according").HasAny(rest)
}

func reshapesModules(verb, head string, rest []string) bool {
	const whole text.Words = "architecture monolith monorepo codebase microservices"
	if whole.HasAny(rest) {
		return true
	}
	into := slices.Index(rest, "into")
	if into >= 0 && moduleNouns.HasAny(rest[into:]) {
		return text.Words("new own separate a an two three").HasAny(rest[into:]) || verb == "split" || verb == "break"
	}
	return moduleNouns.Has(head) && (verb == "rewrite" || verb == "port" || verb == "extract" || (verb == "migrate" && slices.Contains(rest, "to")) ||
		text.Words("whole entire").HasAny(rest))
}
