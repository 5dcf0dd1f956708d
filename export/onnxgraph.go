package export

import (
	"encoding/binary"
	"math"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
)

// Element types of onnx.TensorProto.
const (
	onnxFloat  = 1
	onnxInt64  = 7
	onnxBool   = 9
	onnxDouble = 11
)

// message is an encoded protocol buffer. The field numbers below are those of onnx.proto.
type message []byte

func (m message) int(field protowire.Number, value int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

func (m message) bytes(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) text(field protowire.Number, value string) message {
	return m.bytes(field, []byte(value))
}

// onnxGraph builds a GraphProto. Its methods return the name of the tensor that they add.
type onnxGraph struct {
	encoded message
	tensors int
	// real is the element type of numbers that need not be whole.
	real int
}

func newONNXGraph(narrow bool) *onnxGraph {
	if narrow {
		return &onnxGraph{real: onnxFloat}
	}
	return &onnxGraph{real: onnxDouble}
}

// property adds an entry to a model's metadata.
func (m message) property(key, value string) message {
	return m.bytes(14, message{}.text(1, key).text(2, value))
}

func (g *onnxGraph) model(description string) message {
	const irVersion, opset = 7, 13
	return message{}.int(1, irVersion).text(2, "evolane").text(6, description).
		bytes(7, g.encoded.text(2, "controller")).bytes(8, message{}.int(2, opset))
}

func (g *onnxGraph) name() string {
	g.tensors++
	return "t" + strconv.Itoa(g.tensors)
}

// valueInfo describes a tensor with a row for each episode of a batch.
func valueInfo(name string, element, width int) message {
	shape := message{}.bytes(1, message{}.text(2, "batch")).bytes(1, message{}.int(1, width))
	return message{}.text(1, name).bytes(2, message{}.bytes(1, message{}.int(1, element).bytes(2, shape)))
}

func (g *onnxGraph) input(name string, element, width int) string {
	g.encoded = g.encoded.bytes(11, valueInfo(name, element, width))
	return name
}

func (g *onnxGraph) output(name, tensor string, element, width int) {
	g.node(nil, "Identity", name, tensor)
	g.encoded = g.encoded.bytes(12, valueInfo(name, element, width))
}

func (g *onnxGraph) node(node message, op, output string, inputs ...string) string {
	for _, input := range inputs {
		node = node.text(1, input)
	}
	g.encoded = g.encoded.bytes(1, node.text(2, output).text(4, op))
	return output
}

func (g *onnxGraph) op(op string, inputs ...string) string {
	return g.node(nil, op, g.name(), inputs...)
}

// opWith adds an operator that has one integer attribute.
func (g *onnxGraph) opWith(attribute string, value int, op string, inputs ...string) string {
	const integer = 2
	return g.node(message{}.bytes(5, message{}.text(1, attribute).int(3, value).int(20, integer)), op, g.name(), inputs...)
}

func (g *onnxGraph) concat(tensors ...string) string {
	return g.opWith("axis", 1, "Concat", tensors...)
}

func (g *onnxGraph) gather(tensor string, columns []int) string {
	return g.opWith("axis", 1, "Gather", tensor, g.integers(columns...))
}

func (g *onnxGraph) clamp(tensor, low, high string) string {
	return g.op("Min", g.op("Max", tensor, low), high)
}

func (g *onnxGraph) cast(tensor string, element int) string {
	return g.opWith("to", element, "Cast", tensor)
}

func (g *onnxGraph) constant(element int, data []byte, dimensions ...int) string {
	var tensor message
	for _, n := range dimensions {
		tensor = tensor.int(1, n)
	}
	name := g.name()
	g.encoded = g.encoded.bytes(5, tensor.int(2, element).text(8, name).bytes(9, data))
	return name
}

func (g *onnxGraph) matrix(element int, values []float64, dimensions ...int) string {
	var data []byte
	for _, x := range values {
		if element == onnxFloat {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(x)))
		} else {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(x))
		}
	}
	return g.constant(element, data, dimensions...)
}

func (g *onnxGraph) reals(values ...float64) string { return g.matrix(g.real, values, len(values)) }

func (g *onnxGraph) integers(values ...int) string {
	var data []byte
	for _, n := range values {
		data = binary.LittleEndian.AppendUint64(data, uint64(n))
	}
	return g.constant(onnxInt64, data, len(values))
}
