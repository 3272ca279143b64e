// Package input turns the paths on a command line into the distinct blocks that they hold.
//
// A block that several files load is there once, unless those files give it different meanings.
package input

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"reprove/internal/diag"
	"reprove/internal/read/development"
	"reprove/internal/read/model"
	"reprove/internal/read/peregrine"
	"reprove/internal/read/script"
	"reprove/rewrite/cafe"
)

// An Input is what some files hold.
type Input struct {
	Files   []string
	Sources map[string][]byte // every file that was read, as it was then
	Blocks  []*model.Block    // each after those that it includes

	byPlace      map[diag.Pos][]*model.Block
	fingerprints map[*model.Block]string
}

// filesPerJob is how many files are read before the blocks that they repeat are let go.
const filesPerJob = 32

// Load reads files, jobs at a time. A file with an error gives no blocks.
func Load(ctx context.Context, files []string, jobs int, read func(path string) ([]byte, error)) (*Input, diag.List) {
	in := &Input{
		Files: files, Sources: map[string][]byte{},
		byPlace: map[diag.Pos][]*model.Block{}, fingerprints: map[*model.Block]string{},
	}
	read = in.remembering(read)
	var faults diag.List
	for units := range slices.Chunk(together(files, read), filesPerJob*max(jobs, 1)) {
		faults = append(faults, in.add(ctx, units, jobs, read)...)
	}
	return in, faults
}

func (in *Input) add(ctx context.Context, units [][]string, jobs int, read func(string) ([]byte, error)) diag.List {
	blocks, faults := make([][]*model.Block, len(units)), make([]diag.List, len(units))
	var loaders errgroup.Group
	loaders.SetLimit(jobs)
	for i, paths := range units {
		loaders.Go(func() error {
			crash := diag.Recover(func() error {
				blocks[i], faults[i] = loadFiles(ctx, paths, read)
				return nil
			})
			faults[i] = append(faults[i], diag.From(crash)...)
			return nil
		})
	}
	_ = loaders.Wait() // faults has the errors
	for _, ofFile := range blocks {
		in.addDistinct(ofFile)
	}
	return slices.Concat(faults...)
}

// together returns the files that are read as one: each alone, but for those of a development in CafeOBJ.
func together(files []string, read func(string) ([]byte, error)) (units [][]string) {
	var cafeFiles []string
	for _, path := range files {
		if IsCafeOBJ(path, read) {
			cafeFiles = append(cafeFiles, path)
		} else {
			units = append(units, []string{path})
		}
	}
	return append(units, development.Split(cafeFiles, read)...)
}

// IsCafeOBJ reports whether a file is written in that language. It reads only one whose extension does not tell.
func IsCafeOBJ(path string, read func(string) ([]byte, error)) bool {
	var src []byte
	if strings.EqualFold(filepath.Ext(path), ".mod") {
		src, _ = read(path) // loading reports the fault
	}
	return cafe.Is(path, src)
}

func loadFiles(ctx context.Context, paths []string, read func(string) ([]byte, error)) ([]*model.Block, diag.List) {
	path := paths[0]
	if strings.EqualFold(filepath.Ext(path), ".json") {
		protocol, err := peregrine.Load(path, read)
		if err != nil {
			return nil, diag.From(err)
		}
		return []*model.Block{protocol.Block()}, nil
	}
	var blocks []*model.Block
	var faults diag.List
	if IsCafeOBJ(path, read) {
		blocks, faults = development.Load(ctx, paths, read)
		if blocks == nil && faults.Err() == nil {
			none := diag.Unplacedf("found no invariant in %s", strings.Join(paths, ", "))
			const hint = "name the files that define them too, or state claims in a .proof file"
			faults = append(faults, none.WithHint(hint))
		}
	} else {
		blocks, faults = script.LoadUnder(ctx, path, read)
	}
	if faults.Err() != nil {
		return nil, faults
	}
	return blocks, faults
}

// remembering makes read see each file once, so that an edit meanwhile cannot give two versions.
func (in *Input) remembering(read func(string) ([]byte, error)) func(string) ([]byte, error) {
	var mu sync.Mutex
	return func(path string) ([]byte, error) {
		mu.Lock()
		defer mu.Unlock()
		if source, known := in.Sources[path]; known {
			return source, nil
		}
		source, err := read(path)
		if err == nil {
			in.Sources[path] = source
		}
		return source, err
	}
}

// addDistinct adds the blocks of one file that are new, and has them include the first copy of each other block.
func (in *Input) addDistinct(blocks []*model.Block) {
	firsts := map[*model.Block]*model.Block{}
	for _, block := range blocks {
		for i, imported := range block.Imported {
			if first := firsts[imported.From]; first != nil {
				original := first.Claims[slices.Index(imported.From.Claims, imported.Original)]
				block.Imported[i] = model.Import{Claim: imported.Claim, From: first, Original: original}
			}
		}
		earlier := in.byPlace[block.Pos]
		same := slices.IndexFunc(earlier, func(other *model.Block) bool {
			return in.Fingerprint(other) == in.Fingerprint(block)
		})
		if same < 0 {
			in.Blocks, in.byPlace[block.Pos] = append(in.Blocks, block), append(earlier, block)
			continue
		}
		firsts[block] = earlier[same]
		delete(in.fingerprints, block)
	}
}
