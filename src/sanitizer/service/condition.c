#include "sanitizer/service/condition.h"

enum { MAX_NESTING = 1000 };

typedef struct {
    uint64_t bits;
    bool is_unsigned;
} Integer;

typedef struct {
    const PpToken *token;
    int depth;
    bool has_failed;
} Parser;

static Integer parse(Parser *parser, int lowest);

static bool accept(Parser *parser, const char *text)
{
    bool is_there = pp_is(parser->token, text);
    if (is_there)
        parser->token = parser->token->next;
    return is_there;
}

static Integer parse_operand(Parser *parser)
{
    enum { UNARY = 11 };
    const PpToken *token = parser->token;
    parser->has_failed |= token->kind == PP_END;
    if (parser->has_failed)
        return (Integer){0};
    parser->token = token->next;
    if (token->kind == PP_NAME)
        return (Integer){pp_is(token, "true")};
    if (token->text[0] == '\'') {
        g_autofree char *character = g_strcompress(token->text + 1);
        return (Integer){character[0]};
    }
    if (token->kind == PP_NUMBER) {
        char *suffix;
        uint64_t bits = g_ascii_strtoull(token->text, &suffix, 0);
        parser->has_failed |= suffix[strspn(suffix, "uUlL")] != 0;
        return (Integer){bits, strpbrk(suffix, "uU") || bits > INT64_MAX};
    }
    Integer inner = parse(parser, pp_is(token, "(") ? 0 : UNARY);
    if (pp_is(token, "!"))
        return (Integer){!inner.bits};
    parser->has_failed |= pp_is(token, "(") ? !accept(parser, ")") : !strstr("+ - ~", token->text);
    inner.bits = pp_is(token, "-") ? -inner.bits : pp_is(token, "~") ? ~inner.bits : inner.bits;
    return inner;
}

static int precedence(const PpToken *token)
{
    static const char *const levels[] = {" || ",    " && ",        " | ",     " ^ ",   " & ",
                                         " == != ", " < > <= >= ", " << >> ", " + - ", " * / % "};
    g_autofree char *word = g_strconcat(" ", token->text, " ", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
        if (strstr(levels[i], word))
            return (int)i + 1;
    return -1;
}

static Integer apply(const char *op, Integer left, Integer right)
{
    uint64_t a = left.bits, b = right.bits;
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    bool is_less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
    switch (op[0]) {
    case '|':
        return op[1] ? (Integer){a || b} : (Integer){a | b, is_unsigned};
    case '&':
        return op[1] ? (Integer){a && b} : (Integer){a & b, is_unsigned};
    case '^':
        return (Integer){a ^ b, is_unsigned};
    case '=':
    case '!':
        return (Integer){(a == b) == (op[0] == '=')};
    case '<':
        return op[1] == '<' ? (Integer){a << (b & 63), left.is_unsigned}
                            : (Integer){is_less || (op[1] && a == b)};
    case '>':
        if (op[1] == '>')
            return (Integer){left.is_unsigned ? a >> (b & 63) : (uint64_t)((int64_t)a >> (b & 63)),
                             left.is_unsigned};
        return (Integer){!is_less && (op[1] || a != b)};
    case '+':
    case '-':
        return (Integer){op[0] == '+' ? a + b : a - b, is_unsigned};
    case '*':
        return (Integer){a * b, is_unsigned};
    default: {
        // The driver has accepted the source, so a division by zero is in a branch that is not evaluated.
        uint64_t quotient = !b                ? 0
                            : is_unsigned     ? a / b
                            : b == UINT64_MAX ? -a
                                              : (uint64_t)((int64_t)a / (int64_t)b);
        return (Integer){op[0] == '/' ? quotient : a - quotient * b, is_unsigned};
    }
    }
}

static Integer parse(Parser *parser, int lowest)
{
    parser->has_failed |= ++parser->depth > MAX_NESTING;
    Integer value = parse_operand(parser);
    for (int level; !parser->has_failed && (level = precedence(parser->token)) >= lowest;) {
        const char *op = parser->token->text;
        parser->token = parser->token->next;
        value = apply(op, value, parse(parser, level + 1));
    }
    if (lowest == 0 && accept(parser, "?")) {
        Integer then = parse(parser, 0);
        parser->has_failed |= !accept(parser, ":");
        Integer otherwise = parse(parser, 0);
        value = (Integer){value.bits ? then.bits : otherwise.bits, then.is_unsigned || otherwise.is_unsigned};
    }
    parser->depth--;
    return value;
}

bool pp_evaluate(const PpToken *list, bool *holds)
{
    Parser parser = {list};
    *holds = parse(&parser, 0).bits != 0;
    return !parser.has_failed && parser.token->kind == PP_END;
}
