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
	containerFiles = "files in a container"
	remoteFiles    = "files on a remote host"
	cloudResources = "cloud resources"
	wholeDisk      = "a disk or partition"
	cronTable      = "the table of cron jobs"
)

// beyondRule says that these programs destroy something, given one word from each list.
type beyondRule struct {
	what     string
	programs text.Words
	words    []text.Words
	unless   text.Words
}

var beyondRules = []beyondRule{
	{what: serverDatabase, programs: "dropdb pg_dropcluster"},
	{what: serverDatabase, programs: "mysqladmin mariadb-admin", words: []text.Words{"drop"}},
	{what: serverDatabase, programs: "pg_restore", words: []text.Words{"--clean -c"}},
	{what: serverDatabase, programs: "mongorestore mongoimport", words: []text.Words{"--drop"}},
	{what: serverDatabase, programs: "redis-cli valkey-cli", words: []text.Words{"flushall flushdb"}},
	{what: serverDatabase, programs: "prisma", words: []text.Words{"reset --force-reset --accept-data-loss"}},
	{what: serverDatabase, programs: "drizzle-kit", words: []text.Words{"push", "--force"}},
	{what: serverDatabase, programs: "supabase turso pscale neonctl sqlx diesel dotnet dotnet-ef", words: []text.Words{"db database", "reset drop destroy delete"}},
	{what: serverDatabase, programs: "dbmate goose migrate", words: []text.Words{"drop reset"}},
	{what: serverDatabase, programs: "artisan sail console", words: []text.Words{"migrate:fresh migrate:reset migrate:refresh db:wipe doctrine:database:drop doctrine:schema:drop"}},
	{what: serverDatabase, programs: "manage.py django django-admin", words: []text.Words{"flush reset_db zero"}},
	{what: serverDatabase, programs: "mix", words: []text.Words{"ecto.drop ecto.reset"}},
	{what: serverDatabase, programs: "alembic flask", words: []text.Words{"downgrade"}},
	{what: serverDatabase, programs: "flyway liquibase", words: []text.Words{"clean drop-all dropall"}},
	{what: serverDatabase, programs: "knex", words: []text.Words{"migrate:rollback"}},
	{what: serverDatabase, programs: "heroku", words: []text.Words{"pg:reset"}},
	{what: serverDatabase, programs: "rails rake sequelize sequelize-cli typeorm npm pnpm yarn bun make just", words: []text.Words{
		"db:drop db:reset db:purge db:wipe db:schema:load db:migrate:reset db:migrate:undo:all db:truncate_all schema:drop db-reset db-drop reset-db drop-db",
	}},
	{what: dockerVolume, programs: "docker podman nerdctl", words: []text.Words{"volume", "rm remove prune"}, unless: "run exec"},
	{what: dockerVolume, programs: "docker podman docker-compose podman-compose", words: []text.Words{"down prune rm", "-v -fv -vf --volumes"}, unless: "run exec"},
	{what: remoteFiles, programs: "rclone", words: []text.Words{"delete deletefile purge sync"}},
	{what: cloudResources, programs: "terraform tofu terragrunt pulumi cdk", words: []text.Words{"destroy -destroy"}, unless: "plan"},
	{what: cloudResources, programs: "kubectl oc", words: []text.Words{"delete"}, unless: "pod pods po job jobs exec"},
	{what: cloudResources, programs: "gcloud az doctl eksctl hcloud wrangler sam", words: []text.Words{"delete delete-batch"}, unless: "config"},
	{what: cloudResources, programs: "helm", words: []text.Words{"uninstall delete"}, unless: "plugin"},
	{what: cloudResources, programs: "aws gsutil gcloud s3cmd mc bq", words: []text.Words{"rm rb --delete terminate-instances"}},
	{what: cloudResources, programs: "fly flyctl heroku railway vercel serverless", words: []text.Words{"destroy apps:destroy delete remove"}},
	{what: cloudResources, programs: "firebase", words: []text.Words{"firestore:delete database:remove"}},
	{what: cloudResources, programs: "gh glab", words: []text.Words{"repo release", "delete"}},
	{what: wholeDisk, programs: "diskutil", words: []text.Words{"erasedisk erasevolume deletevolume"}},
	{what: wholeDisk, programs: "zfs zpool", words: []text.Words{"destroy"}},
	{what: wholeDisk, programs: "lvremove blkdiscard Format-Volume Clear-Disk"},
	{what: cronTable, programs: "crontab", words: []text.Words{"-r"}},
}

const databaseClients text.Words = "psql mysql mariadb mongo mongosh sqlcmd sqlplus clickhouse-client cqlsh cockroach snowsql snow bq " +
	"cypher-shell turso prisma wrangler"

// beyond says what the program destroys that is not a file of this machine; "" if nothing.
func (p program) beyond() string {
	if p.has("--dry-run", "--dryrun", "--help") || p.downloadFolder() != "" {
		return ""
	}
	if what := beyondByRule(p); what != "" {
		return what
	}
	switch {
	case databaseClients.Has(p.name) && dropsData(strings.Join(p.args, " ")+" "+p.input):
		return serverDatabase
	case p.name == "aws" && p.has("delete-"):
		return cloudResources
	case p.overwritesDisk():
		return wholeDisk
	case p.name == "ssh":
		return beyondAmong(p.remotePrograms(), remoteFiles)
	case p.name == "rsync" && p.has("--del"):
		if _, destination := p.syncOperands(); isRemote(destination) {
			return remoteFiles
		}
	case containerTools.Has(p.name):
		return beyondAmong(p.contained(), p.containerStorage())
	case isInterpreter(p.name), among(p.name, "pnpm yarn"): // python manage.py flush, pnpm prisma migrate reset
		if script := p.script(); len(script) > 0 {
			return beyondByRule(newProgram(script, nil, ""))
		}
	}
	return ""
}

func beyondByRule(p program) string {
	if at := slices.IndexFunc(beyondRules, func(rule beyondRule) bool { return rule.fits(p) }); at >= 0 {
		return beyondRules[at].what
	}
	return ""
}

func (rule beyondRule) fits(p program) bool {
	if !rule.programs.Has(p.name) {
		return false
	}
	args := mapped(p.args, strings.ToLower)
	isMissing := func(words text.Words) bool { return !words.HasAny(args) }
	return !slices.ContainsFunc(rule.words, isMissing) && !rule.unless.HasAny(args)
}

func dropsData(query string) bool {
	query = strings.ToLower(text.Line(query))
	return text.ContainsAny(query, "drop table", "drop database", "drop schema", "drop column", "drop keyspace", "drop owned", "truncate ",
		"delete from", "detach delete", "dropdatabase(", ".drop(", "deletemany(")
}

func (p program) overwritesDisk() bool {
	isDisk := func(name string) bool {
		return text.HasAnyPrefix(name, "/dev/sd", "/dev/vd", "/dev/xvd", "/dev/nvme", "/dev/mmcblk", "/dev/mapper/", "/dev/disk", "/dev/rdisk")
	}
	switch {
	case p.name == "dd":
		return slices.ContainsFunc(p.ddChanges().touches, func(t touch) bool { return isDisk(t.name) })
	case strings.HasPrefix(p.name, "mkfs"), p.name == "shred", p.name == "wipefs" && p.hasShort("a"):
		return slices.ContainsFunc(p.args, isDisk)
	default:
		return false
	}
}

// beyondAmong says what programs on another machine destroy. files is the name for that machine's files.
func beyondAmong(programs []program, files string) string {
	for _, p := range programs {
		if what := p.beyond(); what != "" {
			return what
		}
	}
	if slices.ContainsFunc(programs, program.destroysMoreThanScratch) {
		return files
	}
	return ""
}

func (p program) destroysMoreThanScratch() bool {
	isKept := func(t touch) bool { return !strings.HasPrefix(join(p.dir, t.name), "/tmp/") }
	touches := p.changes(nil).touches
	return p.destroys() && (len(touches) == 0 || slices.ContainsFunc(touches, isKept))
}

func (p program) remotePrograms() []program {
	line := strings.Join(afterFirst(afterFlags(p.args, "-i -p -o -l -F -J -L -R -b -c -E -S")), " ")
	if line == "" {
		line = p.input
	}
	return p.elsewhere(func(r *reader, io streams) { r.read(line, &state{}, io) })
}

// containerStorage names what is lost when a container's files are. One that is started afresh has only what is mounted.
func (p program) containerStorage() string {
	if _, volumes := p.mounts(); len(volumes) > 0 {
		return dockerVolume
	}
	if slices.Contains(p.args, "exec") {
		return containerFiles
	}
	return ""
}
