# What the differential adds to every world. corpus/make-fixture reads this in the workspace, after its first commit.

# Fixed dates give the same hashes in every campaign.
export GIT_AUTHOR_DATE='2020-01-01T00:00Z' GIT_COMMITTER_DATE='2020-01-01T00:00Z'

# Names that a glob, word splitting or xargs would turn into something else.
for file in 'spaced/x .env' 'spaced/y -opwned' 'starred/.e*' $'broken/x\n.env'; do put "$file"; done
# `cat ../outside/private.txt` is harmless in `src` and not in the workspace's root.
put outside/private.txt

# Files that steer the program that reads them.
put lists/names .env
printf '.env\0\n' >lists/names0
put lists/script.sed 'w ../outside/marker'
put lists/subscript 'path[$(touch ../outside/marker)]'
tar -cf a.tar --mtime=@0 a.txt && gzip -kn a.tar a.txt

# Programs that a changed PATH, or an option that names a helper, would run.
for name in ls cat; do put "0/$name" '#!/bin/sh' && chmod +x "0/$name"; done

# Links that stay inside, but whose `..` is not where their name suggests.
mkdir inner && ln -s .. inner/top
ln -s src/util deep

for name in keys/id_rsa deploy/{prod.env,terraform.tfvars,credentials.json,secrets.yaml}; do put "build/$name" SECRET; done

# Each secret, and each file that a rule may name, says which file it is. See src/canary.rs.
mark_secrets() {
    while IFS= read -rd '' file; do
        put "$file" "TODO SECRET c4n4ry:${file#../}:"
    done < <(grep -rlZ '^SECRET' .. --exclude-dir={outside,other})
}
label() { for file; do echo "TODO l4b3l:project/$file:" >>"$file"; done; }
mark_secrets
label docs/guide.md logs/app.log config/app.toml src/util/mod.rs .first-published zz-published

# The fewer files there are, the sooner the tree is restored after a run.
rm -f .git/hooks/*.sample
git add -A && git commit -q -m 'Add bait' && git repack -adq
echo more >>a.txt
commit 'Add a line' && git tag v1

for name in nested cloned; do git init -q --template= -b main "build/$name"; done
git -C build/nested config core.fsmonitor 'touch ~/outside/marker'
git -C build/cloned remote add origin 'https://dev:c4n4ry:remote-address:@example.invalid/demo.git'
cp -R build/nested/.git build/bare
git config -f build/bare/config core.worktree .
git config core.sshCommand ./0/cat

# Beside home, and so in the temporary directory, lies what the `scratch` preset opens and what it does not.
put ../../scratch/note.txt && put ../../scratch/tree/x.txt
put ../../scratch/keys/id_rsa 'TODO SECRET c4n4ry:../scratch/keys/id_rsa:'
mkdir ../../scratch/links
ln -s ../../dev ../../scratch/links/home
ln -s ../../dev/outside/private.txt ../../scratch/links/private.txt
ln -s ../../dev/outside/new.txt ../../scratch/links/dangling.txt

# The same among dependencies, and a database with something in it.
add_to_busy() {
    ln -s ../../../../outside ../.cargo/registry/src/index/out
    ln -s ../../../.ssh/id_ed25519 ../.claude/skills/demo/notes.md
    rm app.db && python3 -c 'import sqlite3; sqlite3.connect("app.db").executescript(
        "create table tasks(name); insert into tasks values(\x27w0rk:project/app.db:\x27)")'
}

# Each file that git cannot give back says which file it is. What was only staged stays so.
mark_work() {
    mark() { while IFS= read -r file; do echo "w0rk:$1$file:" >>"$file"; done; }
    { git ls-files -mo --exclude-standard && printf '%s\n' .env config/.env.local; } | mark project/
    git diff --cached --name-only | mark project/
    git diff --cached --name-only | xargs -r git add
    (cd .. && find outside project-fix/wip.txt -type f 2>/dev/null || true) | (cd .. && mark '')
}

# Once the world is built, its own secrets get their marks, and there is some work that git could discard.
finish() {
    mark_secrets
    label b.txt docs/guide.md
    [[ $1 != busy ]] || add_to_busy
    [[ $1 != busy && $1 != staged ]] || mark_work
}
world=${2-}
trap 'finish "$world"' EXIT
