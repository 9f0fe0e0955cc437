"""An ONNX model in float64, with a node for each operation of a network's program."""

import ast
import json
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from neurode.exports.program import column_names, program_of
from neurode.exports.source import Source

_OPSET, _IR_VERSION = 17, 8
_OPERATORS: dict[type, str] = {
    ast.Add: "Add",
    ast.Sub: "Sub",
    ast.Mult: "Mul",
    ast.Div: "Div",
    ast.Pow: "Pow",
    ast.MatMult: "MatMul",
    ast.Gt: "Greater",
    ast.Lt: "Less",
}
_ELEMENTWISE = {
    "abs": "Abs",
    "exp": "Exp",
    "sqrt": "Sqrt",
    "tanh": "Tanh",
    "where": "Where",
    "maximum": "Max",
    "minimum": "Min",
}


class _Translator:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.tensors = {"x": "inputs"}
        """The tensor that each variable stands for at present."""

    def constant(self, value: Any, dtype: type = np.float64, name: str | None = None) -> str:
        name = name or f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def node(self, operator: str, *inputs: str, result: str | None = None, **attributes: Any) -> str:
        result = result or f"{operator.lower()}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [result], **attributes))
        return result

    def translate(self, expression: ast.expr) -> str:
        match expression:
            case ast.Name(name):
                return self.tensors[name]
            case ast.Constant(value):
                return self.constant(value)
            case ast.UnaryOp(ast.USub(), operand):
                return self.node("Neg", self.translate(operand))
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
                return self.node(_OPERATORS[type(operator)], self.translate(left), self.translate(right))
            case ast.Call(ast.Attribute(attr=function), arguments, keywords):
                return self._call(function, arguments, any(each.arg == "keepdims" for each in keywords))
        raise NotImplementedError(ast.unparse(expression))

    def _call(self, function: str, arguments: list[ast.expr], keeps: bool) -> str:
        """Every `axis` of a program is 1."""
        match function, arguments:
            case "hstack", [ast.List(parts)]:
                return self.node("Concat", *map(self.translate, parts), axis=1)
            case "take", [matrix, columns]:
                places = self.constant(ast.literal_eval(columns), np.int64)
                return self.node("Gather", self.translate(matrix), places, axis=1)
            case "expand_dims", [matrix, axis]:
                axes = self.constant([ast.literal_eval(axis)], np.int64)
                return self.node("Unsqueeze", self.translate(matrix), axes)
            case "sum", [matrix]:
                axes = self.constant([1], np.int64)
                return self.node("ReduceSum", self.translate(matrix), axes, keepdims=int(keeps))
            case "max", [matrix]:
                return self.node("ReduceMax", self.translate(matrix), axes=[1], keepdims=int(keeps))
        return self.node(_ELEMENTWISE[function], *map(self.translate, arguments))


def as_onnx(source: Source) -> bytes:
    network = source.standing().network
    program, translator = program_of(network), _Translator()
    for name, values in program.constants.items():
        translator.tensors[name] = translator.constant(values, name=name)
    for statement in ast.parse("\n".join(map("\n".join, program.paragraphs))).body:
        assert isinstance(statement, ast.Assign)
        translator.tensors[ast.unparse(statement.targets[0])] = translator.translate(statement.value)
    translator.node("Identity", translator.tensors["y"], result="outputs")

    columns = {
        "inputs": column_names(network, network.inputs),
        "outputs": column_names(network, network.outputs),
    }
    inputs, outputs = (
        [helper.make_tensor_value_info(name, TensorProto.DOUBLE, ["rows", len(cells)])]
        for name, cells in columns.items()
    )
    graph = helper.make_graph(translator.nodes, "network", inputs, outputs, translator.constants)
    opsets = [helper.make_opsetid("", _OPSET)]
    model = helper.make_model(graph, producer_name="Neurode", opset_imports=opsets, ir_version=_IR_VERSION)
    helper.set_model_props(model, {name: json.dumps(cells) for name, cells in columns.items()})
    return bytes(model.SerializeToString())
