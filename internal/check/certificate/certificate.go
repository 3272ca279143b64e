// Package certificate stores proofs in a folder, and has the kernel check them again.
//
// A certificate is not trusted. Whatever it holds, a claim is verified only by a kernel theorem
// about the specification as it is loaded now. This package imports no tactic and no search.
package certificate

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"reprove/internal/check/markov"
	"reprove/internal/check/replay"
	"reprove/internal/read/input"
	"reprove/smt"
)

const (
	format = "reprove certificate"
	// version changes whenever the kernel's steps or the fingerprints change their meaning.
	version = 1
)

// A Certificate is the proofs of some files' claims, with those files and the solver's queries.
type Certificate struct {
	Format  string   `json:"format"`
	Version int      `json:"version"`
	Files   []string `json:"files"` // as they were given to check
	// Sources says where in the folder the copy of each file that was read is.
	Sources map[string]string `json:"sources"`
	Blocks  []Block           `json:"blocks"`

	contents map[string][]byte // of the sources and queries, by their places in the folder
}

// A Block is the steps that derive the theorems of one proof block.
type Block struct {
	Name        string `json:"name"`
	Fingerprint string `json:"fingerprint"`
	Steps       []Step `json:"steps"`
}

// A Step derives theorems for some claims from those of earlier steps.
type Step struct {
	Claims   []string `json:"claims"`
	Instance int      `json:"instance,omitempty"` // which combination of the block's params

	// One of these is set.
	Assume bool           `json:"assume,omitempty"`
	Visit  bool           `json:"visit,omitempty"`
	Proof  *replay.Proof  `json:"proof,omitempty"`
	Trace  replay.Trace   `json:"trace,omitempty"`
	Chance *markov.Record `json:"chance,omitempty"`
	Stages *Stages        `json:"stages,omitempty"`

	Runs []Run `json:"runs,omitempty"` // that a `tests` statement lists

	// Scripts are what the step needs the solver to find unsatisfiable.
	// New turns them into the files that Queries names.
	Scripts []string `json:"-"`
	Queries []string `json:"queries,omitempty"`
}

// New returns the certificate with steps[i] for the i-th block of in.
func New(in *input.Input, steps [][]Step) *Certificate {
	c := &Certificate{Format: format, Version: version, Sources: map[string]string{}, contents: map[string][]byte{}}
	for _, path := range in.Files {
		c.Files = append(c.Files, filepath.ToSlash(path))
	}
	for i, path := range slices.Sorted(maps.Keys(in.Sources)) {
		name := fmt.Sprintf("%s/%d-%s", sourcesFolder, i+1, plainName(filepath.Base(path)))
		c.Sources[filepath.ToSlash(path)], c.contents[name] = name, in.Sources[path]
	}
	queries := map[string]string{} // a file for each distinct script
	for i, block := range in.Blocks {
		for j := range steps[i] {
			step := &steps[i][j]
			for _, script := range step.Scripts {
				if queries[script] == "" {
					queries[script] = fmt.Sprintf("%s/%04d.smt2", queriesFolder, len(queries)+1)
					c.contents[queries[script]] = []byte(smt.Standalone(script))
				}
				step.Queries = append(step.Queries, queries[script])
			}
			slices.Sort(step.Queries)
			step.Queries = slices.Compact(step.Queries)
		}
		c.Blocks = append(c.Blocks, Block{block.Name, in.Fingerprint(block), steps[i]})
	}
	return c
}

// ReadFile returns the copy of a source that the certificate carries.
func (c *Certificate) ReadFile(path string) ([]byte, error) {
	if name, ok := c.Sources[filepath.ToSlash(path)]; ok {
		return c.contents[name], nil
	}
	return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
}
