package shell

import (
	"strings"
	"testing"
)

func TestWhatIsBeyondAnyHistory(t *testing.T) {
	for want, lines := range map[string][]string{
		serverDatabase: {
			`psql "$URL" -c 'DROP  TABLE users'`, "mysql app <<EOF\ntruncate table a;\nEOF", `echo 'db.dropDatabase()' | mongosh`, "sudo -u postgres dropdb app",
			"npx prisma@6 migrate reset --force", "pnpm prisma db push --force-reset", "bin/rails db:reset", "php artisan migrate:fresh --seed",
			"uv run python3.12 -B manage.py flush", "php bin/console doctrine:database:drop", "npm run db:reset", "redis-cli -n 2 FLUSHDB",
			"docker compose run --rm web bundle exec rake db:drop", `docker exec -u postgres db sh -c "psql -c 'drop schema public cascade'"`,
			"kubectl exec -n prod db-0 -- dropdb app", `ssh -p 22 prod 'docker exec db dropdb app'`, `wrangler d1 execute app --command "delete from a"`,
		},
		dockerVolume:   {"docker compose -f dev.yml down -v", "docker system prune -af --volumes", "docker run --rm -v pgdata:/d alpine rm -rf /d/base"},
		containerFiles: {"docker exec web rm -rf /srv/uploads"},
		remoteFiles: {
			"ssh prod rm -rf /srv/app", `ssh prod "cd /srv && git reset --hard"`, "ssh prod bash -s <<'EOF'\nfind /srv -delete\nEOF", "ssh prod <<EOF\nrm a\nEOF",
			"rsync -az --delete dist/ prod:/srv/",
		},
		cloudResources: {"terraform apply -destroy", "aws rds delete-db-instance", "aws s3 sync . s3://b --delete", "kubectl delete pvc data"},
		wholeDisk:      {"sudo dd if=a.iso of=/dev/sdb", "mkfs.ext4 /dev/nvme0n1p2", "wipefs -a /dev/sda"},
		"": {
			`psql -c 'select 1'`, "prisma migrate dev", "docker compose down", "docker run --rm -v ./a:/a img rm -r /a/b", "docker run --rm img rm -v a",
			"docker exec web rm /tmp/a", "ssh prod uptime", "ssh prod 'cd /tmp/a && rm b'", "rsync -an --delete a/ prod:b", "rsync -a a/ prod:b",
			"aws s3 sync s3://b here --delete",
			"terraform plan -destroy", "aws s3 rm s3://b --dryrun", "kubectl delete pod web-1", "dd if=/dev/sda of=disk.img", "mkfs.ext4 disk.img",
			`git commit -m "drop table"`, "grep -r 'DROP TABLE' .", "python bench.py flush", `sqlite3 a.db 'drop table a'`, "ssh a ssh b ssh c",
		},
	} {
		for _, line := range lines {
			if got := strings.Join(Parse(line).Beyond, ", "); got != want {
				t.Errorf("%s\n got %q\nwant %q", line, got, want)
			}
		}
	}
}

func TestEveryBeyondRuleFits(t *testing.T) {
	for _, rule := range beyondRules {
		lines := strings.Fields(string(rule.programs))
		for _, words := range rule.words {
			if got := Parse(lines[0]).Beyond; got != nil {
				t.Errorf("%s already destroys %q", lines[0], got)
			}
			var longer []string
			for word := range strings.FieldsSeq(string(words)) {
				longer = append(longer, mapped(lines, func(line string) string { return line + " " + word })...)
			}
			lines = longer
		}
		for _, line := range lines {
			if got := first(Parse(line).Beyond); got != rule.what {
				t.Errorf("%s destroys %q, want %q", line, got, rule.what)
			}
		}
		for word := range strings.FieldsSeq("--help " + string(rule.unless)) {
			if got := Parse(lines[0] + " " + word).Beyond; got != nil {
				t.Errorf("%s %s destroys %q", lines[0], word, got)
			}
		}
	}
}
