"""Turns each `choose` in the rules into an offer, which lists its options without making a list.

The function itself is changed, so plain Python and compiled code run the same thing. Options are
then worked out as the question is put, which also lets a test change the table first. Every line
keeps its number.
"""

import ast
import copy
import inspect
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast

from balance.errors import BadInput, as_sentence, quoted
from balance.kit.core.code import TREE, code_objects, definition_of, outside_values, reads_freely
from balance.kit.declared.origins import Tracer
from balance.kit.declared.phrases import MOST_PARTS_TOLD, SLOTS, Blank, Phrase

_REWRITTEN = ("choose", "choose_all", "may", "tell")
_SAID = "__said__"


@dataclass
class Said:
    questions: list[Phrase] = field(default_factory=list)
    sentences: list[Phrase] = field(default_factory=list)


def mistake(function: FunctionType, node: ast.AST | None, cause: str) -> BadInput:
    line = getattr(node, "lineno", function.__code__.co_firstlineno)
    return BadInput(f"{function.__code__.co_filename}, line {line}: {as_sentence(cause)}")


def _code(template: str, place: ast.AST, **blanks: Any) -> list[Any]:
    """Statements, in which each name in capitals stands for a node or for several statements."""

    class Filling(ast.NodeTransformer):
        def visit_Expr(self, node: ast.Expr) -> Any:
            given = blanks.get(getattr(node.value, "id", ""))
            return given if isinstance(given, list) else self.generic_visit(node)

        def visit_Name(self, node: ast.Name) -> Any:
            return blanks.get(node.id, node)

    tree = ast.parse(template)
    for node in ast.walk(tree):
        ast.copy_location(node, place)
    return cast(ast.Module, Filling().visit(tree)).body


def _value(template: str, place: ast.AST, **blanks: Any) -> Any:
    return _code(template, place, **blanks)[0].value


def _text(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _as_number(blank: Blank, table: str) -> str:
    """Code for the number that stands for `P` in that blank."""
    if blank.words:
        return f"{table}._word_like({blank.sort}[0], P)"
    return "P.seat" if blank.sort == "player" else "P"


def _define(tree: ast.FunctionDef, like: FunctionType) -> FunctionType:
    scope: dict[str, Any] = {}
    module = ast.fix_missing_locations(ast.Module([tree], []))
    exec(compile(module, like.__code__.co_filename, "exec", dont_inherit=True), scope)
    made = FunctionType(scope[tree.name].__code__, like.__globals__, None, like.__defaults__)
    vars(made).update({TREE: tree, _SAID: Said()})
    return made


def _unused(stem: str, neighbour: FunctionType) -> str:
    """A name for a new global. One with a line's number would change with each edit above it."""
    return next(
        name for n in itertools.count() if (name := f"{stem}_{n}_") not in neighbour.__globals__
    )


class _Offer:
    """Writes the statements that add one question's options to `moves_`."""

    def __init__(self, function: FunctionType, home: FunctionType, asked: list[Phrase]) -> None:
        """The statements are from `function`. Any helpers go among the globals of `home`."""
        self._function, self._home, self._asked = function, home, asked
        self._tracer = Tracer(cast(ast.FunctionDef, definition_of(function)))

    def _fail(self, node: ast.AST, cause: str) -> BadInput:
        return mistake(self._function, node, cause)

    def phrase(self, node: ast.expr) -> Phrase:
        if (text := _text(node)) is None:
            raise self._fail(node, 'write the words of a choice out, as in "sell {card}"')
        try:
            phrase = Phrase.read(text, self._function.__globals__)
            assert len(phrase.slots) == len(phrase.blanks)
        except ValueError as error:
            raise self._fail(node, str(error)) from None
        self._asked.append(phrase)
        return phrase

    def _trace(self, phrase: Phrase, parts: list[Any]) -> None:
        """`parts` has a value for each blank, or one for them all."""
        is_whole = len(parts) < len(phrase.blanks)
        origins = {
            (at, origin)
            for at, blank in enumerate(phrase.blanks)
            if blank.sort == "card"
            for origin in self._tracer.origins(*((parts[0], at) if is_whole else (parts[at],)))
        }
        self._asked.append(replace(phrase, origins=frozenset(origins)))

    def add(self, phrase: Phrase, parts: list[Any], place: ast.AST) -> list[Any]:
        lines = self._add(phrase, parts, place)
        self._trace(phrase, parts)
        return lines

    def _add(self, phrase: Phrase, parts: list[Any], place: ast.AST, method: str = "") -> list[Any]:
        before = []
        if len(parts) == 1 and len(phrase.blanks) > 1:
            names = [f"part{at}_" for at in range(len(phrase.blanks))]
            before = _code(f"{', '.join(names)} = ALL", place, ALL=parts[0])
            parts = [ast.Name(name, ast.Load()) for name in names]
        if len(parts) != len(phrase.blanks):
            cause = f"{quoted(phrase.text)} has {len(phrase.blanks)} in braces, and is given "
            raise self._fail(place, f"{cause}{len(parts)}. Give one value for each, in order")
        given = dict.fromkeys((slot.upper() for slot in SLOTS), ast.Constant(0))
        for slot, blank, part in zip(phrase.slots, phrase.blanks, parts, strict=True):
            given[slot.upper()] = _value(_as_number(blank, "table_"), place, P=part)
        call = f"moves_.{method or '_add_new'}(table_._kind({phrase.text!r}), CARD, TARGET, AMOUNT)"
        return before + _code(call, place, **given)

    def _add_one(self, phrase: Phrase | None, option: ast.expr) -> list[Any]:
        """Where the question has no words of its own, each option starts with them."""
        parts = [*option.elts] if isinstance(option, ast.Tuple) else [option]
        return self.add(phrase or self.phrase(parts.pop(0)), parts, option)

    def add_all(self, phrase: Phrase | None, options: ast.expr) -> list[Any]:
        match options:
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp():
                body = self._add_one(phrase, options.elt)
                for loop in reversed(options.generators):
                    for test in reversed(loop.ifs):
                        body = [ast.copy_location(ast.If(test, body, []), test)]
                    body = [ast.copy_location(ast.For(loop.target, loop.iter, body, []), options)]
                return body
            case ast.IfExp(test, body, otherwise):
                ways = (self.add_all(phrase, each) or [ast.Pass()] for each in (body, otherwise))
                return [ast.copy_location(ast.If(test, *ways), options)]
            case ast.BoolOp(ast.Or(), [one, other]):  # A list and a pile are of different kinds.
                either = ast.IfExp(one, one, other)
                return self.add_all(phrase, ast.copy_location(either, options))
            case ast.Tuple(items) | ast.List(items) if not any(
                isinstance(item, ast.Starred) for item in items
            ):
                return [line for item in items for line in self._add_one(phrase, item)]
            case ast.Dict(keys, values) if phrase is None:
                pairs = zip(keys, values, strict=True)
                return [line for k, v in pairs for line in self._add_action(k or v, v)]
            case ast.Call(callee) if inspect.isgeneratorfunction(found := self._find(callee)):
                return self._add_yielded(phrase, found, options)
            case ast.Constant() if phrase is None:
                return self._add_one(None, options)
        if phrase is None:
            raise self._fail(options, 'start with the words, as in choose("sell {card}", me.hand)')
        is_range = getattr(getattr(options, "func", None), "id", "") == "range"
        each = self._add(phrase, [ast.Name("each_", ast.Load())], options, "add" * is_range)
        self._trace(phrase, [options])
        return _code("for each_ in OPTIONS:\n    EACH", options, OPTIONS=options, EACH=each)

    def _add_action(self, words: ast.expr, options: ast.expr) -> list[Any]:
        phrase = self.phrase(words)
        if phrase.blanks:
            return self.add_all(phrase, options)
        add = f"moves_.add_if(bool(TEST), table_._kind({phrase.text!r}))"
        return _code(add, options, TEST=options)

    def _find(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Attribute):
            module = self._find(node.value)
            return getattr(module, node.attr, None) if isinstance(module, ModuleType) else None
        scope = self._function.__globals__ | outside_values(self._function)
        return scope.get(getattr(node, "id", ""))

    def _add_yielded(self, phrase: Phrase | None, generator: Any, call: ast.Call) -> list[Any]:
        """A twin of the generator adds each option where that would yield it."""
        tree = copy.deepcopy(definition_of(generator))
        if not isinstance(tree, ast.FunctionDef) or generator.__closure__:
            raise self._fail(call, f"define {generator.__name__} at the top of a file")
        inner = _Offer(generator, self._home, self._asked)

        class Yields(ast.NodeTransformer):
            def visit_Expr(self, node: ast.Expr) -> Any:
                if isinstance(node.value, ast.Yield) and node.value.value:
                    return inner._add_one(phrase, node.value.value)
                if isinstance(node.value, ast.YieldFrom):
                    return inner.add_all(phrase, node.value.value) or ast.Pass()
                return node

        names = ["moves_", "table_", *(each.arg for each in tree.args.args)]
        body = cast(ast.FunctionDef, Yields().visit(tree)).body
        title = _unused(f"{tree.name}_{self._home.__name__}", self._function)
        (twin,) = _code(f"def {title}({', '.join(names)}):\n    BODY", tree, BODY=body)
        self._function.__globals__[title] = _define(twin, generator)
        given = _value(f"{title}(moves_, table_)", call)
        given.args, given.keywords = given.args + call.args, call.keywords
        return [ast.copy_location(ast.Expr(given), call)]


class _Rewriting(ast.NodeTransformer):
    def __init__(self, function: FunctionType) -> None:
        self._function, self.said = function, Said()
        self._offer = _Offer(function, function, self.said.questions)
        codes = [*code_objects(function.__code__)]
        self._locals = {n for c in codes for n in (*c.co_varnames, *c.co_cellvars, *c.co_freevars)}

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        if not isinstance(node.func, ast.Attribute) or node.func.attr not in _REWRITTEN:
            return node
        if not node.args:
            raise mistake(self._function, node, f"{node.func.attr} needs its words, in quotes")
        if node.func.attr == "tell":
            return self._sentence(node, node.func.value)
        return self._question(node, node.func.value, node.func.attr)

    def _sentence(self, node: ast.Call, table: ast.expr) -> Any:
        words, *parts = node.args
        try:
            phrase = Phrase.read(_text(words) or "", self._function.__globals__)
        except ValueError as error:
            raise mistake(self._function, node, str(error)) from None
        if not phrase.text or not len(phrase.blanks) == len(parts) <= MOST_PARTS_TOLD:
            raise mistake(
                self._function,
                node,
                f"write a sentence out, and then up to {MOST_PARTS_TOLD} values for its braces, "
                'as in tell("{player} wins {number}.", winner, pot)',
            )
        self.said.sentences.append(phrase)
        call = _value(f"TABLE._tell({phrase.text!r})", node, TABLE=table)
        for blank, part in zip(phrase.blanks, parts, strict=True):
            call.args.append(_value(f"int({_as_number(blank, 'T')})", node, P=part, T=table))
        call.args += [ast.Constant(0)] * (MOST_PARTS_TOLD - len(parts))
        return call

    def _options(self, node: ast.Call, given: list[ast.expr], form: str) -> tuple[Any, list[Any]]:
        """The question's one phrase, if it gives back that one's parts, and the offer's lines."""
        first, offer = given[0], self._offer
        if form == "may":
            return None, offer.add(offer.phrase(first), given[1:], node)
        if "{" not in (_text(first) or ""):
            if len(given) > 1 and _text(first) and not all(map(_text, given)):
                example = f'"{_text(first)} {{card}}"'
                cause = f"say in braces what is chosen: {example}, or {{player}}, or {{number}}"
                raise mistake(self._function, node, cause)
            return None, [line for each in given for line in offer.add_all(None, each)]
        if len(given) != 2:
            raise mistake(self._function, node, "give the words, and then the options as one value")
        phrase = offer.phrase(first)
        return phrase, offer.add_all(phrase, given[1])

    def _question(self, node: ast.Call, asked: ast.expr, form: str) -> Any:
        options = {keyword.arg: keyword.value for keyword in node.keywords}
        for name in options.keys() - {"secretly", "aloud", "may_pass" * (form != "may")}:
            cause = f"{form} has no {name}. It takes may_pass, secretly and aloud"
            raise mistake(self._function, node, cause)
        may_pass = options.get("may_pass", ast.Constant(form == "may"))
        passed = sorted({*self._free([*node.args, may_pass])})
        naming: list[Any] = []
        *given, may_pass = (_unwrapped(each, naming) for each in (*node.args, may_pass))
        count = len(self.said.questions)
        phrase, lines = self._options(node, given, form)
        if len(self.said.questions) == count:
            raise mistake(self._function, node, "this question offers nothing")
        if form == "choose" and phrase and getattr(may_pass, "value", True) is not False:
            self._require_plain_pass(phrase, given[1])
        if aloud := options.get("aloud"):
            if getattr(aloud, "value", None) is not True or "secretly" in options:
                raise mistake(self._function, node, "write just aloud=True, or leave it out")
            asked_here = self.said.questions[count:]
            self.said.questions[count:] = (replace(p, origins=frozenset()) for p in asked_here)
        about = "".join(f"{name}, " for name in passed)
        title = _unused(f"offer_{self._function.__name__}", self._function).removeprefix("offer_")
        offer = _code(
            f"def offer_{title}(rules_, table_, moves_{', about_' * bool(about)}):\n"
            + f"    {about} = about_\n" * bool(about)
            + "    NAMING\n    moves_._sieve = 0\n    if MAY_PASS:\n        moves_.add(0)\n"
            "    LINES\n    if moves_.count == 0:\n        moves_.add(0)",
            node,
            NAMING=naming,
            MAY_PASS=may_pass,
            LINES=lines,
        )
        words = self.said.questions[count].text
        has_card = form != "choose_all" and any(
            "card" in p.slots for p in self.said.questions[count:]
        )
        given_to = f"offer_{title}, ({about or None}), {words!r}, secretly_"
        asking = (
            f"_choose_all({given_to})" if form == "choose_all" else f"_choose(asked_, {given_to})"
        )
        ask = _code(
            f"def ask_{title}(table_, asked_, secretly_, {about}):\n"
            f"    answer_ = table_.{asking}\n"
            + "    table_._chooser, table_._chosen = asked_.seat, answer_.card\n" * has_card
            + f"    {_returning(phrase, form)}",
            node,
        )
        for (tree,) in (offer, ask):
            self._function.__globals__[tree.name] = made = _define(tree, self._function)
            made.__defaults__ = None
        # Compiled code is quicker for knowing that this is the table that it has in hand.
        has_table = "table" in inspect.signature(self._function).parameters
        if not has_table and any(isinstance(each, ast.Call) for each in ast.walk(asked)):
            raise mistake(self._function, node, "give this player a name first, and ask by that")
        table = "ASKED" if form == "choose_all" else "table" if has_table else "ASKED._table"
        secretly = options.get("secretly", ast.Constant(False))
        call = f"ask_{title}({table}, ASKED, SECRETLY, {about})"
        return _value(call, node, ASKED=asked, SECRETLY=secretly)

    def _require_plain_pass(self, phrase: Phrase, options: ast.expr) -> None:
        match options:
            case ast.ListComp(ast.Name(), [loop]):
                options = loop.iter
        match options, phrase.blanks:
            case ast.Call(ast.Name("range"), [_] | [ast.Constant(0), *_]), [Blank("number")]:
                words = quoted(phrase.text)
                cause = (
                    f"a pass would give 0, and so would the first option. Write choose({{{words}: "
                    "...}, may_pass=True), whose answer is false for a pass and has a .number"
                )
                raise mistake(self._function, options, cause)

    def _free(self, nodes: list[ast.expr]) -> Iterator[str]:
        return (name for node in nodes for name in reads_freely(node) & self._locals)


def _unwrapped(node: ast.expr, naming: list[Any]) -> ast.expr:
    """A lambda's body. Its argument is whoever is being asked."""
    if not isinstance(node, ast.Lambda) or len(node.args.args) != 1:
        return node
    naming += _code(f"{node.args.args[0].arg} = table_._seats[table_.seat]", node)
    return node.body


def _returning(phrase: Phrase | None, form: str) -> str:
    if form != "choose" or phrase is None:
        return "return bool(answer_)" if form == "may" else "return answer_"
    parts = []
    for slot, blank in zip(phrase.slots, phrase.blanks, strict=True):
        part = f"answer_.{slot}"
        if blank.sort == "player":
            part = f"(table_._seats[{part}] if answer_ else None)"
        elif blank.words:
            part = f"table_._word_like({blank.sort}[0], {part})"
        parts.append(part)
    return f"return {', '.join(parts)}"


def _recompiled(tree: ast.FunctionDef, function: FunctionType) -> CodeType:
    """Inside another function, which gives it the same closure as before."""
    free = ", ".join(function.__code__.co_freevars)
    module = ast.Module(_code(f"def around_({free}):\n    INNER", tree, INNER=[tree]), [])
    path = function.__code__.co_filename
    whole = compile(ast.fix_missing_locations(module), path, "exec", dont_inherit=True)
    return next(code for code in code_objects(whole) if code.co_name == tree.name)


def is_offer(function: FunctionType) -> bool:
    return function.__name__.startswith("offer_") and function.__name__.endswith("_")


def rewrite(function: FunctionType) -> Said:
    """Once, however often it is called."""
    codes = code_objects(function.__code__)
    if _SAID in vars(function) or not any({*_REWRITTEN} & {*code.co_names} for code in codes):
        return cast(Said, vars(function).get(_SAID, Said()))
    if not isinstance(found := definition_of(function), ast.FunctionDef):
        raise mistake(function, None, "a function that asks must be written with def, in a file")
    rewriting = _Rewriting(function)
    tree = rewriting.visit(copy.deepcopy(found))
    tree.decorator_list = []
    function.__code__ = _recompiled(tree, function)
    vars(function).update({TREE: tree, _SAID: rewriting.said})
    return rewriting.said
