#include "tests/support/tests.h"
#include "tests/support/transcriptions.h"

#define BLOCK(text) "<S=.grc<=\n1. " text " =>"

static const transcription readings[] = {
    {BLOCK("αβ\n\n2.- γδ 3. εζ\n3/4,ms. ηθ (5, perp) ι"), "1 ΑΒ- | 2 ΓΔ | 3 ΕΖ | 3/4,ms ΗΘ | 5 Ι"},
    {"<S=.grc<D=.r<D=.1.column<= 1. α =>=D><D=.2<= 2. β =>=D>=D><D=.v<= 3. γ =>=D>",
     "1 Α || 2 Β || 3 Γ"},
    {BLOCK("α[βγ]δ[ε(?)]ζ|_η_|θ_[ι]_"), "1 Α[ΒΓ]Δ[Ε?]Ζ[Η]Θ[Ι]"},
    {BLOCK("α[.3]β[.?]γ[ca.8]δ[.2-4]ε.2ζ.?η"), "1 Α[.3]Β[---]Γ[.8]Δ[.3]Ε++Ζ+?Η"},
    {BLOCK("α vac.3 β vestig γ vestig.2char δ."), "1 Α (vac. 3) Β +? Γ ++ Δ"},
    {BLOCK("α 2. lost.ca.3lin 5. β (Lang: Demotic 2 lines(?))"), "1 Α | 2 [---] | 5 Β +?"},
    {BLOCK("(στρ(ατηγός)) ((ἔτους)) (κ(ατ)οί(κων?)) (α[β(γ)]) (|δε|)"), "1 ΣΤΡ • ΚΟΙ Α[Β] ΔΕ"},
    {BLOCK("<#ιβ=12#> δύο <#=2#> <#γ '=1/3#>"), "1 ΙΒ ΔΥΟ Γ"},
    {BLOCK("<:εἰς|reg|ις:> <:τὸν|corr|τομ:> <:α|β=la||reg||γ:>"), "1 ΙΣ ΤΟΜ Γ"},
    {BLOCK("<:α|alt|β:> <:γ=BL 1.24|ed|δ:> <:ε||alt||ζ|η:> <:θ|subst|ι:>"), "1 Α Γ Ε Θ"},
    {BLOCK("<:α|reg|<:β|subst|γ:>:> <:δ|BL:2.3|ε:>"), "1 Β Δ"},
    {BLOCK("<:εἰ 2.- πεν|reg|ι 2.- πεν:>"), "1 Ι- | 2 ΠΕΝ"},
    {BLOCK("<:λέ 2.- γει|reg|λεγι:> α"), "1 ΛΕ- | 2 ΓΙ Α"},
    {BLOCK("α<β>γ{δ}ε 〚ζ〛 η 〚Xθ〛 \\ι/ κ //λ\\\\ μ ||left:ν||"),
     "1 ΑΓΔΕ 〚Ζ〛 Η 〚Θ〛 \\Ι/ Κ \\Λ/ Μ \\Ν/"},
    {BLOCK("προ ι(¨)κα *stauros* $m2 β /*a note*/ #seal γ ---- ~|et|~la δ"), "1 ΠΡΟΙΚΑ • Β Γ ET Δ"},
    {BLOCK("¯αβ¯ |^γ^| \\|δ|/ ~||ε||~tall \"ζ\""), "1 ΑΒ Γ Δ Ε Ζ"},
    /* Without the wrapper, it is known by its spellings; and plain round brackets stay safe. */
    {"1. α[.2] (β(γ))\n2.- δ", "1 Α[.2] Β- | 2 Δ"},
    {"1. Aug(usti) [.?]", "1 AVG [---]"},
    {"1. a [.5] b.2\nc (d(e))", "1 A [.5] B++ | 2 C"},
};

static const transcription faults[] = {
    {BLOCK("α\n2. β[γ\n3. δ"), "line 3: '[' is not closed"},
    {BLOCK("α\n2. β]"), "line 3: ']' closes nothing"},
    {BLOCK("<:α|β:>"), "line 2: '<:' needs a tag"},
    {BLOCK("<:α[|reg|β:>"), "line 2: '[' is not closed"},
    {"<S=.grc<=\n1. α", "line 1: '<=' is not closed"},
    {BLOCK("{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{α"), "nested too deeply"},
};

START_TEST(leiden_plus_is_read_by_its_own_grammar)
{
    assert_read_as(readings[_i]);
}
END_TEST

START_TEST(a_fault_in_leiden_plus_names_its_line)
{
    assert_refused_with(faults[_i]);
}
END_TEST

TESTS(leiden_plus)
{
    tcase_add_loop_test(tests, leiden_plus_is_read_by_its_own_grammar, 0, COUNT(readings));
    tcase_add_loop_test(tests, a_fault_in_leiden_plus_names_its_line, 0, COUNT(faults));
}
