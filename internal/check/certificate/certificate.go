// Package certificate stores proofs in a folder, and has them checked again.
//
// A certificate is not trusted. Whatever it holds, a claim is verified only by a theorem
// about the specification as it is loaded now. This package imports no search.
package certificate

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"reprove/checker"
	"reprove/internal/check/markov"
	"reprove/internal/read/flat"
	"reprove/internal/read/input"
	"reprove/internal/read/model"
	"reprove/smt"
)

const (
	format = "reprove certificate"
	// Version changes whenever the steps, the flat theories or the fingerprints change their meaning.
	Version = 2
)

// A Certificate is the proofs of some files' claims, with those files and the solver's queries.
type Certificate struct {
	Format  string   `json:"format"`
	Version int      `json:"version"`
	Files   []string `json:"files"` // as they were given to check
	// Sources says where in the folder the copy of each file that was read is.
	Sources map[string]string `json:"sources"`
	Blocks  []Block           `json:"blocks"`

	contents    map[string][]byte // of the sources, derivations and queries, by their places in the folder
	queries     map[string]string // the place of each script
	derivations int
}

// A Block is the steps that derive the theorems of one proof block.
type Block struct {
	Name        string       `json:"name"`
	Fingerprint string       `json:"fingerprint"`
	Instances   int          `json:"instances"`
	Claims      []Claim      `json:"claims"`
	Derivations []Derivation `json:"derivations,omitempty"`
	Steps       []Step       `json:"steps"`
}

// A Claim is listed for a reader that does not load the sources, so that it can say what is left to show.
type Claim struct {
	Name   string   `json:"name"`
	Doubts []string `json:"doubts,omitempty"` // why check did not call it proved
}

// A Derivation names the file with the inductive proofs of one instance of a block.
type Derivation struct {
	Instance int      `json:"instance,omitempty"`
	File     string   `json:"file"`
	Queries  []string `json:"queries,omitempty"`
}

// A Step derives the theorem of a claim from those of earlier steps.
type Step struct {
	Claim    string `json:"claim"`
	Instance int    `json:"instance,omitempty"` // which combination of the block's params

	// One of these is set.
	Assume  bool           `json:"assume,omitempty"`
	Visit   bool           `json:"visit,omitempty"`
	Derived bool           `json:"derived,omitempty"`
	Trace   Trace          `json:"trace,omitempty"`
	Chance  *markov.Record `json:"chance,omitempty"`
	Stages  *Stages        `json:"stages,omitempty"`

	Runs []Run    `json:"runs,omitempty"` // that a `tests` statement lists
	Uses []string `json:"uses,omitempty"` // the claims that a derived one appeals to, for the report

	// Fact is that of a step which is derived in Logic. New turns it into a part of a Derivation.
	Fact  *checker.Fact `json:"-"`
	Logic *flat.Theory  `json:"-"`

	// Scripts are what the step needs the solver to find unsatisfiable.
	// New turns them into the files that Queries names.
	Scripts []string `json:"-"`
	Queries []string `json:"queries,omitempty"`
}

// New returns the certificate with steps[i] for the i-th block of in.
func New(in *input.Input, steps [][]Step, doubts func(*model.Claim) []string) *Certificate {
	c := &Certificate{Format: format, Version: Version, Sources: map[string]string{}}
	c.contents, c.queries = map[string][]byte{}, map[string]string{}
	for _, path := range in.Files {
		c.Files = append(c.Files, filepath.ToSlash(path))
	}
	for i, path := range slices.Sorted(maps.Keys(in.Sources)) {
		name := fmt.Sprintf("%s/%d-%s", sourcesFolder, i+1, plainName(filepath.Base(path)))
		c.Sources[filepath.ToSlash(path)], c.contents[name] = name, in.Sources[path]
	}
	for i, block := range in.Blocks {
		for j := range steps[i] {
			steps[i][j].Queries = c.addQueries(steps[i][j].Scripts)
		}
		stored := Block{Name: block.Name, Fingerprint: in.Fingerprint(block), Instances: len(block.Instances()),
			Derivations: c.addDerivations(block, steps[i]), Steps: steps[i]}
		for _, claim := range block.Claims {
			stored.Claims = append(stored.Claims, Claim{claim.Name, doubts(claim)})
		}
		c.Blocks = append(c.Blocks, stored)
	}
	return c
}

// addQueries gives each distinct script a file, and returns the names of those.
func (c *Certificate) addQueries(scripts []string) (files []string) {
	for _, script := range scripts {
		if c.queries[script] == "" {
			c.queries[script] = fmt.Sprintf("%s/%04d.smt2", queriesFolder, len(c.queries)+1)
			c.contents[c.queries[script]] = []byte(smt.Standalone(script))
		}
		files = append(files, c.queries[script])
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// ReadFile returns the copy of a source that the certificate carries.
func (c *Certificate) ReadFile(path string) ([]byte, error) {
	if name, ok := c.Sources[filepath.ToSlash(path)]; ok {
		return c.contents[name], nil
	}
	return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
}
