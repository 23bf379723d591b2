package ctx

import (
	"slices"
	"strings"
)

const (
	fixVerbs     wordList = "fix debug repair resolve investigate diagnose troubleshoot patch hotfix bugfix correct"
	buildVerbs   wordList = "implement scaffold develop bootstrap architect"
	makeVerbs    wordList = "build create add write make set setup introduce design generate stand spin need feat"
	reshapeVerbs wordList = "refactor rewrite migrate split extract port convert replace move merge break decouple turn switch consolidate"
	rebuildVerbs wordList = "rearchitect restructure reorganize reorganise redesign overhaul modularize modularise"
	editVerbs    wordList = "change update rename remove delete bump edit tweak adjust improve optimize optimise clean handle use upgrade finish integrate"
	errandVerbs  wordList = "commit push pull rebase checkout stash open read list find search grep look check print install deploy"

	moduleNouns wordList = "service services microservice microservices module modules package packages subsystem library layer api backend frontend " +
		"system pipeline app application cli sdk crate daemon server gateway framework engine architecture monolith monorepo codebase platform"
	featureNouns wordList = "feature features support flow workflow authentication authorization integration dashboard endpoints oauth sso pagination"
	smallNouns   wordList = "function method variable line lines loop constant import imports helper getter flag field parameter regex condition"
	proseNouns   wordList = "docs doc documentation readme changelog comment comments docstring docstrings guide tutorial notes adr diagram " +
		"wording paragraph plan proposal summary overview description message"
	layoutNouns wordList = "formatting indentation whitespace lint linting linter prettier gofmt"
	// linkWords end the thing that a verb acts on.
	linkWords wordList = "to in for of on with that which from into so using at as by about where when called named under across like based"
)

// requestKind classifies one clause. After "the", the word in the verb's place is a noun.
func requestKind(verb string, rest []string, isNoun bool) kind {
	words := append([]string{verb}, rest...)
	object := rest
	if end := slices.IndexFunc(rest, linkWords.Has); end >= 0 {
		object = rest[:end]
	}
	object = slices.DeleteFunc(slices.Clone(object), wordList("please now first too again today up out me us").Has)
	head := ""
	if len(object) > 0 {
		head = object[len(object)-1]
	}
	switch verb = baseForm(verb); {
	case wordList("continue resume proceed retry keep carry pick try").Has(verb) && !isNoun:
		if len(rest) > 0 && strings.HasSuffix(rest[0], "ing") {
			return slices.MaxFunc([]kind{carryOn, requestKind(rest[0], rest[1:], false)}, byWeight)
		}
		return carryOn
	case slices.Contains(words, "still") && wordList("failing fails broken crashes happening red").HasAny(words):
		return carryOn
	case isNoun || wordList("failed fails error succeeded passed").HasAny(rest[:min(len(rest), 1)]):
		return unclear
	case verb == "a" || verb == "an" || verb == "new": // "we need a new billing service"
		if slices.Contains(words[:min(len(words), 2)], "new") && moduleNouns.Has(head) && !wordList("is was has").HasAny(words) {
			return structural
		}
		return unclear
	case wordList("run rerun test execute").Has(verb):
		return testRun
	case wordList("format reformat lint indent gofmt prettier").Has(verb):
		return formatting
	case wordList("document proofread reword docs").Has(verb):
		return documentation
	case errandVerbs.Has(verb):
		return errand
	case !isWorkVerb(verb):
		return unclear
	case layoutNouns.Has(head) || (len(object) > 1 && layoutNouns.Has(object[len(object)-2]) && fixVerbs.Has(verb)):
		return formatting
	case isAboutProse(head, rest):
		return documentation
	case head == "typo":
		return singleFile
	}
	return workKind(verb, head, object, rest)
}

func workKind(verb, head string, object, rest []string) kind {
	small := smallNouns.Has(head)
	switch {
	case fixVerbs.Has(verb), head == "fix", head == "workaround":
		return bugFix
	case verb == "add" && wordList("package library crate framework sdk").Has(head) && !slices.Contains(object, "new"):
		return edit // a dependency
	case buildVerbs.Has(verb) && moduleNouns.Has(head), makeVerbs.Has(verb) && isNewThing(object) && moduleNouns.Has(head):
		return structural
	case verb == "build" && !isNewThing(object):
		return testRun // "build the app"
	case small, wordList("test tests it this that them").Has(head):
		return edit
	case rebuildVerbs.Has(verb) && (moduleNouns.HasAny(rest) || wordList("project repo repository").Has(head) || verb == "rearchitect"):
		return structural
	case reshapeVerbs.Has(verb) && reshapesModules(verb, head, rest):
		return structural
	case wordList("review audit").Has(verb):
		if moduleNouns.Has(head) || wordList("pr branch request security project repo").HasAny(rest) {
			return feature
		}
		return unclear
	case buildVerbs.Has(verb) && len(object) > 0, rebuildVerbs.Has(verb) && len(object) > 1, verb == "build",
		makeVerbs.Has(verb) && featureNouns.Has(head), wordList("refactor rewrite migrate port").Has(verb) && moduleNouns.HasAny(rest):
		return feature
	}
	return edit
}

func isWorkVerb(verb string) bool {
	return fixVerbs.Has(verb) || buildVerbs.Has(verb) || makeVerbs.Has(verb) || reshapeVerbs.Has(verb) || rebuildVerbs.Has(verb) ||
		editVerbs.Has(verb) || verb == "review" || verb == "audit"
}

// baseForm turns "implementing", "creating" and "splitting" into their verbs.
func baseForm(word string) string {
	if stem, found := strings.CutSuffix(word, "ing"); found && len(stem) > 2 {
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
	if proseNouns.Has(head) || isDocument(head) {
		return true
	}
	// "Add a section to the README", but not "implement the service in spec.md".
	last := ""
	if len(rest) > 0 {
		last = rest[len(rest)-1]
	}
	return (wordList("docs documentation").Has(last) || isDocument(last)) && !moduleNouns.Has(head) && !featureNouns.Has(head) &&
		!wordList("from described per following according").HasAny(rest)
}

func reshapesModules(verb, head string, rest []string) bool {
	const whole wordList = "architecture monolith monorepo codebase microservices"
	if whole.HasAny(rest) {
		return true
	}
	if into := slices.Index(rest, "into"); into >= 0 && moduleNouns.HasAny(rest[into:]) {
		return wordList("new own separate a an two three").HasAny(rest[into:]) || verb == "split" || verb == "break"
	}
	return moduleNouns.Has(head) && (verb == "rewrite" || verb == "port" || verb == "extract" || (verb == "migrate" && slices.Contains(rest, "to")) ||
		wordList("whole entire").HasAny(rest))
}
