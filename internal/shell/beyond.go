package shell

import (
	"slices"
	"strings"

	"coco/internal/text"
)

// What a command can destroy that no history of files reaches.
const (
	serverDatabase = "a server's database"
	dockerVolume   = "a Docker volume"
	remoteFiles    = "files on a remote host"
	cloudResources = "cloud resources"
)

// beyondRule says that these programs destroy something, given one word from each list.
type beyondRule struct {
	what     string
	programs text.Words
	words    [2]text.Words
}

var beyondRules = []beyondRule{
	{what: serverDatabase, programs: "dropdb"},
	{serverDatabase, "mysqladmin", [2]text.Words{"drop"}},
	{serverDatabase, "pg_restore mongorestore", [2]text.Words{"--clean -c --drop"}},
	{serverDatabase, "redis-cli valkey-cli", [2]text.Words{"flushall flushdb"}},
	{serverDatabase, "prisma", [2]text.Words{"reset --force-reset --accept-data-loss"}},
	{serverDatabase, "drizzle-kit", [2]text.Words{"push", "--force"}},
	{serverDatabase, "supabase", [2]text.Words{"db", "reset"}},
	{serverDatabase, "rails rake", [2]text.Words{"db:drop db:reset db:purge db:schema:load db:migrate:reset db:truncate_all"}},
	{serverDatabase, "php artisan sail", [2]text.Words{"migrate:fresh migrate:reset migrate:refresh db:wipe doctrine:database:drop"}},
	{serverDatabase, "python python3 manage.py django-admin", [2]text.Words{"flush reset_db"}},
	{serverDatabase, "mix", [2]text.Words{"ecto.drop ecto.reset"}},
	{serverDatabase, "alembic", [2]text.Words{"downgrade"}},
	{serverDatabase, "flyway", [2]text.Words{"clean"}},
	{serverDatabase, "dotnet", [2]text.Words{"database", "drop"}},
	{serverDatabase, "sequelize sequelize-cli typeorm", [2]text.Words{"db:drop schema:drop"}},
	{serverDatabase, "heroku", [2]text.Words{"pg:reset"}},
	{dockerVolume, "docker podman", [2]text.Words{"volume", "rm remove prune"}},
	{dockerVolume, "docker podman docker-compose podman-compose", [2]text.Words{"down prune", "-v --volumes"}},
	{remoteFiles, "rclone", [2]text.Words{"delete deletefile purge sync"}},
	{cloudResources, "terraform tofu terragrunt pulumi cdk", [2]text.Words{"destroy -destroy"}},
	{cloudResources, "kubectl oc gcloud az doctl eksctl wrangler", [2]text.Words{"delete"}},
	{cloudResources, "helm", [2]text.Words{"uninstall delete"}},
	{cloudResources, "aws gsutil gcloud", [2]text.Words{"rm rb --delete terminate-instances"}},
	{cloudResources, "fly flyctl heroku railway vercel", [2]text.Words{"destroy apps:destroy delete remove"}},
	{cloudResources, "gh glab", [2]text.Words{"repo release", "delete"}},
}

const databaseClients text.Words = "psql mysql mariadb mongo mongosh sqlcmd clickhouse-client cqlsh cockroach snowsql snow bq"

// beyond says what the program destroys that is not a file of this machine; "" if nothing.
func (p program) beyond() string {
	switch {
	case databaseClients.Has(p.name) && dropsData(strings.Join(p.args, " ")+" "+p.input):
		return serverDatabase
	case p.name == "aws" && p.has("delete-"):
		return cloudResources
	case p.name == "ssh":
		return p.beyondOverSSH()
	case p.name == "rsync" && p.has("--del"):
		if _, destination := p.syncOperands(); isRemote(destination) {
			return remoteFiles
		}
	case among(p.name, "docker docker-compose podman kubectl") && slices.Contains(p.args, "exec"):
		return p.beyondInContainer()
	}
	for _, rule := range beyondRules {
		if rule.programs.Has(p.name) && rule.fits(p) {
			return rule.what
		}
	}
	return ""
}

func (rule beyondRule) fits(p program) bool {
	if p.has("--dry-run", "--dryrun", "--help") || slices.Contains(p.args, "plan") {
		return false
	}
	args := mapped(p.args, strings.ToLower)
	for _, words := range rule.words {
		if words != "" && !words.HasAny(args) {
			return false
		}
	}
	return true
}

func dropsData(query string) bool {
	query = strings.ToLower(text.Line(query))
	return text.ContainsAny(query, "drop table", "drop database", "drop schema", "drop column", "drop keyspace", "truncate ", "delete from",
		"dropdatabase(", ".drop(", "deletemany(")
}

func (p program) beyondOverSSH() string {
	words := afterFirst(afterFlags(p.args, "-i -p -o -l -F -J -L -R"))
	if slices.Contains(words, "ssh") {
		return ""
	}
	var remote reader
	remote.read(strings.Join(words, " ")+"\n"+p.input, &state{}, streams{input: p.input})
	for _, started := range remote.programs {
		if started.name == "ssh" {
			continue
		}
		if what := started.beyond(); what != "" {
			return what
		}
		if slices.ContainsFunc(started.changes().touches, func(t touch) bool { return t.use == Removed }) {
			return remoteFiles
		}
	}
	return ""
}

// beyondInContainer looks for a database's client among the words of `docker exec`.
func (p program) beyondInContainer() string {
	for i, word := range p.args {
		if databaseClients.Has(word) || among(word, "dropdb redis-cli prisma rails php python") {
			inside := program{name: word, args: slices.DeleteFunc(slices.Clone(p.args[i+1:]), func(arg string) bool { return arg == "exec" }), input: p.input}
			if what := inside.beyond(); what != "" {
				return what
			}
		}
	}
	return ""
}
