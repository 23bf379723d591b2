package secret

import (
	"path"
	"slices"
	"strings"

	"coco/internal/text"
)

// role is what a file's name says of the passwords in it. The higher it is, the less it takes to be taken for one.
type role int

const (
	// source is code or prose, whose lines are not read as settings.
	source role = iota
	// unnamed may be anything, so its form decides.
	unnamed
	// template is meant to have placeholders, or a developer's defaults.
	template
	// copiedTemplate has the very bytes of a file in use. Either may be the copy.
	copiedTemplate
	// inUse is a tool's settings, which often have a password and often have none.
	inUse
	// store exists to hold credentials.
	store
)

func roleOf(file string) role {
	const (
		plain text.Words = ".txt .ini .cfg .conf .cnf .properties .sh"
		tools text.Words = "env envrc dotenv flaskenv npmrc yarnrc gemrc pgpass netrc pypirc terraformrc dockercfg pg_service"
		files text.Words = "auth.json pip.conf gradle.properties bunfig.toml rclone.conf my.cnf"
	)
	if InName(file) {
		return store
	}
	name := originalName(strings.ToLower(path.Base(file)))
	parts := strings.Split(strings.TrimPrefix(name, "."), ".")
	extension := path.Ext(strings.TrimPrefix(name, "."))
	isData := extension == "" || plain.Has(extension) || isConfiguration(name)
	isOfTool := tools.HasAny(parts) || files.Has(name) || strings.Contains(name, ".tfvars")
	switch {
	case isHarmless(name) && !isCode(extension) && (isOfTool || text.ContainsAny(name, ".env", "env-", "env_", "secrets", "credentials")):
		return template
	case isOfTool && (isData || extension == ".tfvars" || isVariant(parts[len(parts)-1])):
		return inUse
	case isConfiguration(name) && slices.Contains(parts, "local"):
		return template
	case extension == "" || plain.Has(extension):
		return unnamed
	default:
		return source
	}
}

func isConfiguration(name string) bool {
	const endings text.Words = ".json .yaml .yml .toml .ini .cfg .conf .properties"
	return endings.Has(path.Ext(name))
}

// takes reports whether a setting counts as a password in a file of this role.
func (r role) takes(s setting) bool {
	switch found := s.likeness(); r {
	case store:
		return found >= unlabelled
	case inUse:
		return found >= word
	case copiedTemplate:
		return found >= chosen || found == unlabelled
	default:
		return found == random
	}
}

// IsSettings reports whether a file is of a kind that may well have a password, if only its name is known.
func IsSettings(file string) bool { return roleOf(file) >= template }
