/* One normalised statement in, tokens out.
 *
 * Fortran reserves no word, so keywords are matched only in the start conditions that expect them,
 * and as prefixes, because fixed form has no blank to end them. A condition in which no keyword
 * matches gives way to INITIAL, which knows names, constants and punctuation.
 *
 * No rule may have variable trailing context: flex would then keep states in a buffer of fixed size.
 */
%option reentrant bison-bridge bison-locations noyywrap nounput noinput nodefault 8bit
%option never-interactive prefix="fortran_" extra-type="struct parser *"

%top{
#include "hpf/parse/grammar.h"
#include "hpf/support/limits.h"

#define YYSTYPE FORTRAN_STYPE
#define YYLTYPE FORTRAN_LTYPE
}

%{
#include <stdlib.h>

#define YY_USER_ACTION                                                                             \
    *yylloc = (struct extent){yyextra->offset, yyextra->offset + yyleng};                          \
    yyextra->offset += yyleng;

/* Read the matched text again in another condition. */
#define RETRY(condition) do { yyextra->offset -= yyleng; yyless(0); BEGIN(condition); } while (0)
#define KEEP(n) do { const int kept = (n); yyextra->offset = yylloc->to = yylloc->from + kept; yyless(kept); } while (0)
/* A directive's keywords stand outside parentheses only. */
#define SUSPEND() do { yyextra->after_parenthesis = YY_START; BEGIN(INITIAL); } while (0)
#define MAP(token, which) do { yylval->code = (which); BEGIN(MAPPING); return token; } while (0)
#define KEYWORD(token) do { BEGIN(INITIAL); return token; } while (0)
#define CODED(token, value) do { yylval->code = (value); KEYWORD(token); } while (0)
#define ACTION(token) do { yyextra->is_simple_action = true; KEYWORD(token); } while (0)
#define IO(token, kind) do { yylval->code = (kind); ACTION(token); } while (0)
#define TYPE(which) do { yylval->code = (which); BEGIN(SELECTOR); return T_TYPE_NAME; } while (0)
#define PREFIX(which) do { yylval->code = (which); BEGIN(HEADER); return T_PREFIX; } while (0)
#define NODE(token, node) do { yylval->syn = (node); return token; } while (0)
#define OPERATOR(token) NODE(token, syn_operator(yyextra, *yylloc))
#define FAULT(report, message)                                                                     \
    do {                                                                                           \
        report(yyextra->diags, parser_span(yyextra, *yylloc), message);                            \
        return FORTRAN_error;                                                                      \
    } while (0)

static int label_in(const char *text)
{
    return (int)MIN(strtoul(text + strcspn(text, "0123456789"), NULL, 10), G_MAXINT);
}
%}

%x START STATEMENT HEADER TYPE_NAME SELECTOR ATTRIBUTE DIRECTIVE MAP_ATTRIBUTE LOOP_CONTROL
%s MAPPING CLAUSES

B        " "?
NAME     [a-z][a-z0-9_$]*
DIGITS   [0-9]+
KIND     (_({NAME}|{DIGITS}))?
EXPONENT [edq][-+]?{DIGITS}
QUOTED   '([^']|'')*'|\"([^"]|\"\")*\"
DOTTED   \.[a-z]+\.
SYMBOL   [-+*/<>]|"**"|"//"|[=/<>]=
OPEN     {B}"("
END      [^a-z0-9_]

%%

    /* ---- The start of a statement ---- */

<*>" "

<START>{
{NAME}{B}:/[^:]  {
    struct extent name = {yylloc->from, yylloc->from + (int)strcspn(yytext, " :")};
    NODE(T_CONSTRUCT_NAME, syn_word(yyextra, SYN_NAME, name));
}
.|\n {
    RETRY(STATEMENT);
    yyextra->after_parenthesis = INITIAL;
    if (classify_is_assignment(yyextra->source, yyextra->offset)) {
        yyextra->is_simple_action = true;
        BEGIN(INITIAL);
    } else if (yyextra->place != PLACE_BODY &&
               classify_is_function(yyextra->source, yyextra->offset)) {
        yyextra->after_parenthesis = HEADER;
        BEGIN(HEADER);
    } else if (classify_has_double_colon(yyextra->source, yyextra->offset)) {
        yyextra->after_comma = ATTRIBUTE;
    }
}
}

<STATEMENT,HEADER>{
recursive           PREFIX(SYN_RECURSIVE);
pure                PREFIX(SYN_PURE);
impure              PREFIX(SYN_IMPURE);
elemental           PREFIX(SYN_ELEMENTAL);
extrinsic/{OPEN}    yyextra->after_parenthesis = HEADER; KEYWORD(T_EXTRINSIC);
function            yyextra->after_parenthesis = INITIAL; KEYWORD(T_FUNCTION);
subroutine          yyextra->after_parenthesis = INITIAL; KEYWORD(T_SUBROUTINE);
program             CODED(T_UNIT, S_PROGRAM);
block{B}data        CODED(T_UNIT, S_BLOCK_DATA);
module              CODED(T_UNIT, S_MODULE);
}

<STATEMENT,HEADER,TYPE_NAME>{
integer             TYPE(SYN_TYPE_INTEGER);
real                TYPE(SYN_TYPE_REAL);
complex             TYPE(SYN_TYPE_COMPLEX);
logical             TYPE(SYN_TYPE_LOGICAL);
character           TYPE(SYN_TYPE_CHARACTER);
double{B}precision  TYPE(SYN_TYPE_DOUBLE);
double{B}complex    TYPE(SYN_TYPE_DOUBLE_COMPLEX);
byte                TYPE(SYN_TYPE_BYTE);
type/{OPEN}         TYPE(SYN_TYPE_DERIVED);
class/{OPEN}        FAULT(diag_unsupported, "polymorphism (CLASS)");
}

<SELECTOR>{
"*"{B}{DIGITS} {
    struct extent digits = {yylloc->from + (int)strspn(yytext, "* "), yylloc->to};
    BEGIN(yyextra->after_parenthesis);
    NODE(T_SIZE, syn_word(yyextra, SYN_INTEGER, digits));
}
[*(]                RETRY(INITIAL);
.|\n                RETRY(yyextra->after_parenthesis);
}

<STATEMENT,ATTRIBUTE>{
allocatable         CODED(T_ATTRIBUTE, SYN_ALLOCATABLE);
asynchronous        CODED(T_ATTRIBUTE, SYN_ASYNCHRONOUS);
bind/{OPEN}         CODED(T_ATTRIBUTE, SYN_BIND);
contiguous          CODED(T_ATTRIBUTE, SYN_CONTIGUOUS);
dimension           CODED(T_ATTRIBUTE, SYN_DIMENSION);
external            CODED(T_ATTRIBUTE, SYN_EXTERNAL);
intent{OPEN}{B}in{B}")"       CODED(T_ATTRIBUTE, SYN_INTENT_IN);
intent{OPEN}{B}out{B}")"      CODED(T_ATTRIBUTE, SYN_INTENT_OUT);
intent{OPEN}{B}in{B}out{B}")" CODED(T_ATTRIBUTE, SYN_INTENT_INOUT);
(non_)?intrinsic    CODED(T_ATTRIBUTE, SYN_INTRINSIC);
optional            CODED(T_ATTRIBUTE, SYN_OPTIONAL);
parameter           CODED(T_ATTRIBUTE, SYN_PARAMETER);
pointer             CODED(T_ATTRIBUTE, SYN_POINTER);
private             CODED(T_ATTRIBUTE, SYN_PRIVATE);
protected           CODED(T_ATTRIBUTE, SYN_PROTECTED);
public              CODED(T_ATTRIBUTE, SYN_PUBLIC);
save                CODED(T_ATTRIBUTE, SYN_SAVE);
target              CODED(T_ATTRIBUTE, SYN_TARGET);
value               CODED(T_ATTRIBUTE, SYN_VALUE);
volatile            CODED(T_ATTRIBUTE, SYN_VOLATILE);
codimension         FAULT(diag_unsupported, "a coarray");
}

<ATTRIBUTE>{
(layout|pass_by){OPEN} KEEP(yyleng - 1); CODED(T_ATTRIBUTE, SYN_F77_PASSING);
extends|abstract    FAULT(diag_unsupported, "polymorphism (type extension)");
kind|len            FAULT(diag_unsupported, "a parameterised type");
nopass              CODED(T_ATTRIBUTE, SYN_NOPASS);
pass                FAULT(diag_unsupported, "polymorphism (PASS)");
}

<STATEMENT>{
module{B}procedure {
    if (yyextra->place == PLACE_INTERFACE)
        KEYWORD(T_MODULE_PROCEDURE);
    KEEP((int)strlen("module"));
    CODED(T_UNIT, S_MODULE);
}
procedure {
    if (yyextra->place == PLACE_INTERFACE)
        KEYWORD(T_MODULE_PROCEDURE);
    TYPE(SYN_TYPE_PROCEDURE);
}
entry               KEYWORD(T_ENTRY);
contains            CODED(T_PLAIN, S_CONTAINS);
interface           CODED(T_INTERFACE, false);
abstract{B}interface CODED(T_INTERFACE, true);
type                KEYWORD(T_TYPE);
enum{B},{B}bind{OPEN}{B}c{B}")" CODED(T_PLAIN, S_ENUM);
enumerator          KEYWORD(T_ENUMERATOR);
sequence            CODED(T_PLAIN, S_SEQUENCE);
use                 KEYWORD(T_USE);
import              KEYWORD(T_IMPORT);
implicit{B}none     KEYWORD(T_IMPLICIT_NONE);
implicit            yyextra->after_comma = TYPE_NAME; BEGIN(TYPE_NAME); return T_IMPLICIT;
common              CODED(T_GROUPS, S_COMMON);
namelist            CODED(T_GROUPS, S_NAMELIST);
equivalence         KEYWORD(T_EQUIVALENCE);
data                KEYWORD(T_DATA);
format{OPEN}(.|\n)* {
    struct extent list = {yylloc->from + (int)strcspn(yytext, "("), yylloc->to};
    NODE(T_FORMAT, syn_word(yyextra, SYN_STRING, list));
}

end                 CODED(T_END, S_END);
end{B}program       CODED(T_END, S_PROGRAM);
end{B}module        CODED(T_END, S_MODULE);
end{B}block{B}data  CODED(T_END, S_BLOCK_DATA);
end{B}subroutine    CODED(T_END, S_SUBROUTINE);
end{B}function      CODED(T_END, S_FUNCTION);
end{B}interface     CODED(T_END, S_INTERFACE);
end{B}type          CODED(T_END, S_TYPE);
end{B}enum          CODED(T_END, S_ENUM);
end{B}if            CODED(T_END, S_IF);
end{B}select        CODED(T_END, S_SELECT);
end{B}where         CODED(T_END, S_WHERE);
end{B}do            CODED(T_END, S_DO);
end{B}forall        CODED(T_END, S_FORALL);
end{B}block         CODED(T_END, S_BLOCK);
end{B}associate     CODED(T_END, S_ASSOCIATE);

if/{OPEN} {
    if (++yyextra->n_ifs > 2)
        FAULT(diag_error, "a logical IF cannot hold another");
    yyextra->after_parenthesis = START;
    KEYWORD(T_IF);
}
else{B}if{OPEN}     KEEP(yyleng - 1); yyextra->after_parenthesis = STATEMENT; KEYWORD(T_ELSE_IF);
then                yyextra->after_parenthesis = INITIAL; KEYWORD(T_THEN);
else                KEYWORD(T_ELSE);
select{B}case       KEYWORD(T_SELECT);
case                KEYWORD(T_CASE);
case{B}default      KEYWORD(T_CASE_DEFAULT);
where/{OPEN}        KEYWORD(T_WHERE);
else{B}where        KEYWORD(T_ELSEWHERE);
forall/{OPEN}       KEYWORD(T_FORALL);
do({B}{DIGITS})?({B},)? yylval->code = label_in(yytext); BEGIN(LOOP_CONTROL); return T_DO;
block               KEYWORD(T_BLOCK);
associate/{OPEN}    KEYWORD(T_ASSOCIATE);

call                ACTION(T_CALL);
continue            KEYWORD(T_CONTINUE);
go{B}to             ACTION(T_GOTO);
assign{B}{DIGITS}{B}to CODED(T_ASSIGN, label_in(yytext));
exit                CODED(T_LEAVE, S_EXIT);
cycle               CODED(T_LEAVE, S_CYCLE);
return              ACTION(T_RETURN);
stop                CODED(T_STOP, false);
error{B}stop        CODED(T_STOP, true);
pause               ACTION(T_PAUSE);
allocate/{OPEN}     ACTION(T_ALLOCATE);
deallocate          CODED(T_RELEASE, S_DEALLOCATE);
nullify             CODED(T_RELEASE, S_NULLIFY);

read/{OPEN}         IO(T_IO, IO_READ);
read                IO(T_SHORT_TRANSFER, IO_READ);
print               IO(T_SHORT_TRANSFER, IO_WRITE);
write               IO(T_IO, IO_WRITE);
open                IO(T_IO, IO_OPEN);
close               IO(T_IO, IO_CLOSE);
inquire             IO(T_IO, IO_INQUIRE);
rewind/{OPEN}       IO(T_IO, IO_REWIND);
rewind              IO(T_SHORT_POSITION, IO_REWIND);
backspace/{OPEN}    IO(T_IO, IO_BACKSPACE);
backspace           IO(T_SHORT_POSITION, IO_BACKSPACE);
end{B}file{OPEN}    KEEP(yyleng - 1); IO(T_IO, IO_ENDFILE);
end{B}file          IO(T_SHORT_POSITION, IO_ENDFILE);
flush/{OPEN}        IO(T_IO, IO_FLUSH);
wait/{OPEN}         IO(T_IO, IO_FLUSH);
flush               IO(T_SHORT_POSITION, IO_FLUSH);

select{B}(type|rank) FAULT(diag_unsupported, "polymorphism (SELECT TYPE and SELECT RANK)");
sync{B}(all|images|memory)|critical |
(un)?lock{OPEN}     FAULT(diag_unsupported, "a coarray statement");
module{B}(subroutine|function){B}{NAME}{OPEN} |
submodule           FAULT(diag_unsupported, "a submodule");
(structure|record){B}"/" FAULT(diag_unsupported, "a DEC structure");
}

<LOOP_CONTROL>{
while/{OPEN}        KEYWORD(T_WHILE);
concurrent/{OPEN}   KEYWORD(T_CONCURRENT);
}

    /* ---- Directives ---- */

<DIRECTIVE,MAP_ATTRIBUTE>{
align/{END}         MAP(T_ALIGN, SYN_ALIGN);
distribute/{END}    MAP(T_DISTRIBUTE, SYN_DISTRIBUTE);
dimension/{END}     MAP(T_MAP_ATTRIBUTE, SYN_DIMENSION);
dynamic/{END}       MAP(T_MAP_ATTRIBUTE, SYN_DYNAMIC);
inherit/{END}       MAP(T_MAP_ATTRIBUTE, SYN_INHERIT);
processors/{END}    MAP(T_MAP_ATTRIBUTE, SYN_PROCESSORS);
range/{END}         MAP(T_RANGE, SYN_RANGE_OF);
shadow/{END}        MAP(T_MAP_ATTRIBUTE, SYN_SHADOW);
subset/{END}        MAP(T_MAP_ATTRIBUTE, SYN_SUBSET);
template/{END}      MAP(T_MAP_ATTRIBUTE, SYN_TEMPLATE);
}

<DIRECTIVE>{
independent         BEGIN(CLAUSES); return T_INDEPENDENT;
on|resident|local   RETRY(CLAUSES);
reflect             BEGIN(CLAUSES); return T_REFLECT;
index_reuse         BEGIN(CLAUSES); return T_INDEX_REUSE;
re/(align|distribute){END} return T_REMAP;
asyncid/{END}       MAP(T_MAP_ATTRIBUTE, SYN_ASYNCID);
async(hronous)?{OPEN} KEEP(yyleng - 1); BEGIN(CLAUSES); return T_ASYNC;
(async{B}wait|wait{B}async){OPEN} KEEP(yyleng - 1); KEYWORD(T_ASYNC_WAIT);
task_region         KEYWORD(T_TASK_REGION);
end{B}on            CODED(T_END_ADVICE, ADVICE_ON);
end{B}(resident|local) CODED(T_END_ADVICE, ADVICE_RESIDENT);
end{B}async(hronous)? CODED(T_END_ADVICE, ADVICE_ASYNCHRONOUS);
end{B}task_region   CODED(T_END_ADVICE, ADVICE_TASK_REGION);
sequence            CODED(T_SEQUENCE, SYN_SEQUENCE);
no{B}sequence       CODED(T_SEQUENCE, SYN_NO_SEQUENCE);
.|\n {
    yylloc->to = yylloc->from + (int)strcspn(yyextra->source->text + yylloc->from, " (,");
    FAULT(diag_error, "unknown HPF directive");
}
}

<MAPPING>{
with                return T_WITH;
onto                return T_ONTO;
}

<CLAUSES>{
new/{OPEN}          return T_NEW;
reduction/{OPEN}    return T_REDUCTION;
on                  return T_ON;
(on_?)?home         yylval->code = SYN_HOME; return T_HOME;
(on_?)?ext_home     yylval->code = SYN_EXT_HOME; return T_HOME;
union               return T_UNION;
local               yylval->code = SYN_LOCAL; return T_LOCAL;
resident            yylval->code = SYN_RESIDENT; return T_LOCAL;
begin               return T_BEGIN;
nobuffer            return T_NOBUFFER;
reflect|re(align|distribute) RETRY(DIRECTIVE);
}

<STATEMENT,HEADER,TYPE_NAME,ATTRIBUTE,MAP_ATTRIBUTE,LOOP_CONTROL>.|\n RETRY(INITIAL);

    /* ---- Names, constants and punctuation ---- */

(operator|assignment){OPEN}{B}({SYMBOL}|{DOTTED}|=){B}")" {
    NODE(T_NAME, syn_generic_name(yyextra, *yylloc));
}
,{B}only{B}:        {
    if (yyextra->depth == 0)
        return T_ONLY;
    KEEP(1);
    return ',';
}
"double precision"  {
    yylval->syn = syn_word(yyextra, SYN_NAME, *yylloc);
    yylval->syn->text = "doubleprecision";
    return T_NAME;
}
{NAME} {
    if (yyleng > MAX_NAME_LENGTH)
        FAULT(diag_error, "a name can have at most 255 characters");
    NODE(T_NAME, syn_word(yyextra, SYN_NAME, *yylloc));
}
{DIGITS}{DOTTED} {
    KEEP((int)strcspn(yytext, "."));
    NODE(T_INTEGER, syn_literal(yyextra, SYN_INTEGER, *yylloc));
}
{DIGITS}{KIND}      NODE(T_INTEGER, syn_literal(yyextra, SYN_INTEGER, *yylloc));
({DIGITS}\.[0-9]*|\.{DIGITS}){EXPONENT}?{KIND} |
{DIGITS}{EXPONENT}{KIND} NODE(T_CONSTANT, syn_literal(yyextra, SYN_REAL, *yylloc));
\.(true|false)\.{KIND} NODE(T_CONSTANT, syn_literal(yyextra, SYN_LOGICAL, *yylloc));
(({NAME}|{DIGITS})_)?({QUOTED}) NODE(T_CONSTANT, syn_quoted(yyextra, SYN_STRING, *yylloc));
h({QUOTED})         NODE(T_CONSTANT, syn_quoted(yyextra, SYN_HOLLERITH, *yylloc));
[bozx]({QUOTED})    |
({QUOTED})[bozx]    NODE(T_CONSTANT, syn_quoted(yyextra, SYN_BOZ, *yylloc));
['"]                FAULT(diag_error, "this string has no closing quote");

"+"|"-"             OPERATOR(T_SIGN);
"*"                 OPERATOR('*');
"/"                 OPERATOR('/');
"**"                OPERATOR(T_POWER);
"//"                OPERATOR(T_CONCAT);
[<>]|[=/<>]=|\.(eq|ne|lt|le|gt|ge)\. OPERATOR(T_RELATION);
".not."             OPERATOR(T_NOT);
".and."             OPERATOR(T_AND);
".or."              OPERATOR(T_OR);
\.(n?eqv|xor)\.     OPERATOR(T_EQV);
{DOTTED}            OPERATOR(T_DEFINED);

"("                 yyextra->depth++; if (YY_START != INITIAL) SUSPEND(); return '(';
"(/"                yyextra->depth++; yyextra->n_open_arrays++; return T_OPEN_ARRAY;
"["                 yyextra->depth++; return '[';
"]"                 yyextra->depth--; return ']';
"/)" {
    if (yyextra->n_open_arrays == 0) {
        KEEP(1);
        OPERATOR('/');
    }
    yyextra->n_open_arrays--;
    yyextra->depth--;
    return T_CLOSE_ARRAY;
}
")" {
    if (--yyextra->depth == 0)
        BEGIN(yyextra->after_parenthesis);
    return ')';
}
"," {
    if (yyextra->depth == 0 && yyextra->after_comma != INITIAL)
        BEGIN(yyextra->after_comma);
    return ',';
}
"::" {
    if (yyextra->depth == 0)
        yyextra->after_comma = INITIAL;
    return T_COLONS;
}
"=>"                return T_ARROW;
[=:%]               return yytext[0];
.|\n                FAULT(diag_error, "this character cannot stand here");

%%

#ifdef YY_TRAILING_MASK
#error "a rule has variable trailing context: match all of it, and KEEP the head"
#endif

void parser_open(struct parser *parser, struct arena *arena, struct diags *diags)
{
    *parser = (struct parser){.arena = arena, .diags = diags};
    fortran_lex_init_extra(parser, &parser->scanner);
}

void parser_close(struct parser *parser)
{
    fortran_lex_destroy(parser->scanner);
}

struct syn_stmt *parser_statement(struct parser *parser, const struct source_stmt *source,
                                  enum parse_place place)
{
    struct yyguts_t *yyg = parser->scanner;
    YY_BUFFER_STATE buffer = fortran__scan_bytes(source->text, source->length, yyg);

    *parser = (struct parser){.arena = parser->arena,
                              .diags = parser->diags,
                              .scanner = parser->scanner,
                              .source = source,
                              .place = place,
                              .is_simple_action = source->is_directive};
    if (source->is_directive && classify_has_double_colon(source, 0))
        parser->after_comma = MAP_ATTRIBUTE;
    BEGIN(source->is_directive ? DIRECTIVE : START);
    bool failed = fortran_parse(parser, yyg) != 0;
    fortran__delete_buffer(buffer, yyg);
    return failed ? NULL : parser->result;
}
