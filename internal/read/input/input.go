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

	originals    map[*model.Claim]*model.Claim // for the claims of a repeated block, those of its first copy
	fingerprints map[*model.Block]string
}

// Load reads files, jobs at a time. A file with an error gives no blocks.
func Load(ctx context.Context, files []string, jobs int, read func(path string) ([]byte, error)) (*Input, diag.List) {
	in := &Input{
		Files: files, Sources: map[string][]byte{},
		originals: map[*model.Claim]*model.Claim{}, fingerprints: map[*model.Block]string{},
	}
	read = in.remembering(read)
	units := together(files, read)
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
	in.addDistinct(slices.Concat(blocks...))
	return in, slices.Concat(faults...)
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

func (in *Input) addDistinct(blocks []*model.Block) {
	copies := map[diag.Pos][]*model.Block{}
	for _, block := range blocks {
		earlier := copies[block.Pos]
		same := slices.IndexFunc(earlier, func(other *model.Block) bool {
			return in.Fingerprint(other) == in.Fingerprint(block)
		})
		if same < 0 {
			copies[block.Pos] = append(earlier, block)
			in.Blocks = append(in.Blocks, block)
			continue
		}
		for i, claim := range block.Claims {
			in.originals[claim] = earlier[same].Claims[i]
		}
	}
}

// Original returns the claim, in one of Blocks, that an import restates.
func (in *Input) Original(imported model.Import) *model.Claim {
	if first, repeated := in.originals[imported.Original]; repeated {
		return first
	}
	return imported.Original
}
