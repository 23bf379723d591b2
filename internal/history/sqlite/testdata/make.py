"""Writes the databases in this folder with the real SQLite. Run it here."""
import os, shutil, sqlite3

db = sqlite3.connect("work.db", isolation_level=None)
db.executescript("pragma page_size = 512; pragma secure_delete = off; pragma journal_mode = wal; create table t(x)")
add = lambda rows: db.execute("with recursive n(i) as (select 1 union all select i + 1 from n where i < ?) insert into t select 'row number ' || i from n", [rows])
checkpoint = lambda: db.execute("pragma wal_checkpoint(truncate)")
add(100)
checkpoint()
add(50)
shutil.copy("work.db", "open.db")
shutil.copy("work.db-wal", "open.db-wal")
checkpoint()
shutil.copy("work.db", "closed.db")
db.execute("delete from t")
db.close()
os.replace("work.db", "emptied.db")
