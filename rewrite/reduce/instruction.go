package reduce

import (
	"math/big"

	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// An instruction reads the slots args of a frame. It stands for the code from it on.
// Most have a result, which goes to the slot to, or is returned if there is no next instruction.
type instruction struct {
	opcode opcode
	x, y   int // the first and the last of args
	to     int
	next   *instruction
	callee *operator
	root   *match.Node // of the callee's net, which needs x slots
	maker  *term.Maker // of a callee whose terms start in the nursery
	value  *term.Term  // the normal form of a ground term, once it has been needed
	args   []int

	code      []instruction // all of it, in which jump is a place
	jump      int
	ownsFrame bool     // no match goes on in the frame
	live      *big.Int // see liveSlots
	spared    int      // how many of the first slots a requirement may need

	term      *term.Term
	ofModule  bool // term is part of an equation or a membership
	test      func(slots []*term.Term) bool
	vars      []doubt // whose values args holds
	extension *match.Extension
	rest      *match.Part
	task      *task
}

type opcode uint8

// These opcodes may read young terms.
const (
	opMatch        opcode = iota // go to the code of callee's first equation that fits the arguments in the frame
	opCall                       // apply callee, which is unbuilt and no built-in, in a new frame
	opCallPair                   // the same for one or two arguments
	opTailCall                   // apply callee, which is unbuilt and no built-in, in this frame
	opTailCallPair               // the same for one or two arguments
	opMove                       // copy a slot
	opConstant                   // the normal form of term
	opWrap                       // apply callee, which is inert and unary, in the nursery
	opPair                       // the same for a binary callee
	opTuple                      // the same for a wider one
	opJump
	opBranch         // go on if true, go to jump if false, and otherwise go to the place to
	opIfWhole        // jump if the match has left nothing out
	opIfKnown        // jump if an earlier equation's condition has filled the slot
	opRequireEqual   // go on if two terms are equal; otherwise the condition fails
	opRequireUnequal // the same if they are not
	opRequire        // the same if test passes

	// These keep their arguments first, since they hand them to code that knows of no nursery.
	opCompile         // compile callee, and match
	opAwait           // take the results of task, which stands for the code after a call
	opGeneralCall     // apply callee in a new frame
	opGeneralTailCall // apply callee in this frame
	opReplace         // put a value in place of the matched portion, and return the normal form
	opConstruct       // apply callee, which is inert
	opJoin            // the same for an assoc callee
	opExchange        // add the other args to rest, which is part of the first
	opIterate         // apply callee as often as term does, and evaluate
	opSettle          // evaluate a portion of a call of callee
	opNormalize       // evaluate anything
	opDelay           // instantiate term, and evaluate nothing

	firstWordOpcode
)

func (code opcode) keepsArguments() bool { return opCompile <= code && code < firstWordOpcode }

func (code opcode) isDirectCall() bool { return opCall <= code && code <= opTailCallPair }

func (code opcode) isRequirement() bool { return opRequireEqual <= code && code <= opRequire }

func (code opcode) hasResult() bool { return code < opJump || code > opRequire }

// link joins instructions into code, and returns its start. One whose slot to is returned has no next.
func link(code []instruction) *instruction {
	for i := range code {
		in := &code[i]
		in.code = code
		if in.to != returned {
			in.next = &code[i+1]
		}
		if len(in.args) > 0 {
			in.x, in.y = in.args[0], in.args[len(in.args)-1]
		}
	}
	return &code[0]
}

const returned = -1 // as a slot
