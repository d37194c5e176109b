package history

import (
	"bytes"
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/internal/git"
)

// commits answers what git holds of one kind of record. It asks git each thing once, when first needed.
type commits struct {
	repo   git.Repo
	folder string
	after  string // a commit older than all the work in question
	sha256 bool
	trees  map[string]map[string]string // by revision, then by path; "" is the index
	blobs  map[string]introduction
	// committedHere is when a commit made in this worktree last changed each file, by its name. It is known from reflogStart on.
	committedHere map[string]int64
	reflogStart   int64
	visited       []string // where HEAD has lately been
	err           error
}

// introduction is the newest commit that brought in a blob.
type introduction struct {
	commit string
	at     int64
}

func newCommits(repo git.Repo, oldest schemas.Revision) *commits {
	return &commits{
		repo: repo, folder: schemas.Folder + "/" + oldest.Ref.Kind.Dir(), after: oldest.Git.Commit,
		sha256: len(repo.Head().Commit) == 2*sha256.Size, trees: map[string]map[string]string{},
	}
}

// blobIDs are the names that git would give this content, with either line end.
func (c *commits) blobIDs(content []byte) []string {
	lf := text(content)
	return []string{c.blobID(lf), c.blobID(bytes.ReplaceAll(lf, []byte("\n"), []byte("\r\n")))}
}

func (c *commits) blobID(content []byte) string {
	hash := sha1.New()
	if c.sha256 {
		hash = sha256.New()
	}
	hash.Write(fmt.Appendf(nil, "blob %d\x00", len(content)))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil))
}

// checkedOut reports whether a file is as git would put it back.
func (c *commits) checkedOut(ref schemas.Ref, content []byte) bool {
	ids := append(c.blobIDs(content), c.blobID(content))
	return slices.Contains(ids, c.blobAt("", ref)) || slices.Contains(ids, c.blobAt("HEAD", ref))
}

// hold reports whether a revision was committed: as it is, or on its own branch after a further edit.
// Known are the blobs of the record's revisions.
func (c *commits) hold(revision schemas.Revision, known []string) bool {
	branch := "refs/heads/" + revision.Git.Branch
	tip := c.blobAt(branch, revision.Ref)
	if len(c.trees[branch]) == 0 { // There was no branch, or it was merged and deleted.
		tip = c.blobAt("HEAD", revision.Ref)
	}
	for _, id := range c.blobIDs(revision.Content) {
		if id == tip || c.introduced(id).commit != "" {
			return true
		}
	}
	later := c.introduced(tip)
	if later.commit == revision.Git.Commit || later.at < revision.At.Unix() || slices.Contains(known, tip) {
		return false
	}
	// A commit that only arrived here, as by a pull over an ignored file, cannot hold what was written here.
	return c.committedHere[path.Base(revision.Ref.Kind.Path(revision.Ref.ID))] >= revision.At.Unix() || !c.reflogReaches(revision)
}

// reflogReaches reports whether the reflog goes back to a revision. Its times are whole seconds, so they alone cannot tell.
func (c *commits) reflogReaches(revision schemas.Revision) bool {
	return c.reflogStart <= revision.At.Unix() && (revision.Git.Commit == "" || slices.Contains(c.visited, revision.Git.Commit))
}

func (c *commits) blobAt(revision string, ref schemas.Ref) string {
	tree, known := c.trees[revision]
	if !known {
		args := []string{"ls-tree", "-r", "-z", revision, "--", c.folder}
		idColumn := 2
		if revision == "" {
			args = []string{"ls-files", "--stage", "-z", "--", c.folder}
			idColumn = 1
		}
		entries, _ := c.repo.Fields(args...) // A branch that is unborn or deleted holds nothing.
		tree = map[string]string{}
		for _, entry := range entries {
			columns, path, _ := strings.Cut(entry, "\t")
			if fields := strings.Fields(columns); len(fields) == 3 {
				tree[path] = fields[idColumn]
			}
		}
		c.trees[revision] = tree
	}
	return tree[ref.Kind.Path(ref.ID)]
}

// introduced looks on every branch and tag, and wherever HEAD has lately been. A stash is no commit of the user's, and is left out.
func (c *commits) introduced(blob string) introduction {
	if c.blobs != nil {
		return c.blobs[blob]
	}
	c.blobs = map[string]introduction{}
	c.committedHere = map[string]int64{}
	madeHere := c.readReflog()
	args := append([]string{"log", "--format=%H %ct", "--raw", "--root", "--no-abbrev", "--no-renames", "--no-color", "--full-history", "-m",
		"--ignore-missing", "--branches", "--remotes", "--tags", "HEAD"}, c.visited...)
	if git.IsCommitID(c.after) {
		args = append(args, "^"+c.after)
	}
	log, err := c.repo.Run(append(args, "--", c.folder)...)
	c.err = cmp.Or(c.err, err)
	var current introduction
	for line := range strings.Lines(string(log)) {
		switch fields := strings.Fields(line); {
		case len(fields) == 2:
			current.commit = fields[0]
			current.at, _ = strconv.ParseInt(fields[1], 10, 64)
		case len(fields) > 4:
			if c.blobs[fields[3]].commit == "" {
				c.blobs[fields[3]] = current
			}
			if madeHere[current.commit] {
				name := fileName(line)
				c.committedHere[name] = max(c.committedHere[name], current.at)
			}
		}
	}
	return c.blobs[blob]
}

// fileName is the last step of the path in a line of git's raw format, which quotes one that is not ASCII.
func fileName(line string) string {
	_, file, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
	if unquoted, err := strconv.Unquote(file); err == nil {
		file = unquoted
	}
	return path.Base(file)
}

// readReflog notes where HEAD has lately been, and gives those commits that were made in this worktree.
func (c *commits) readReflog() map[string]bool {
	madeHere := map[string]bool{}
	c.reflogStart = math.MaxInt64
	reflog, _ := c.repo.Run("log", "--walk-reflogs", "--max-count=300", "--no-show-signature", "--date=unix", "--format=%H %gd %gs", "HEAD", "--") // It fails before the first commit.
	for line := range strings.Lines(string(reflog)) {
		fields := strings.Fields(line)
		if len(fields) < 2 {
			continue
		}
		c.visited = append(c.visited, fields[0])
		c.reflogStart, _ = strconv.ParseInt(strings.Trim(fields[1], "HEAD@{}"), 10, 64)
		// Some editors commit with no word in the reflog, so only what is known to bring commits in counts as an arrival.
		if len(fields) == 2 || !slices.Contains([]string{"pull", "merge", "checkout", "reset", "clone"}, strings.TrimSuffix(fields[2], ":")) && !strings.Contains(line, " (start): ") && !strings.Contains(line, " (finish): ") {
			madeHere[fields[0]] = true
		}
	}
	return madeHere
}
