//! Every operation on every level, beside the same on plain numbers.

use itertools::Itertools;

use super::*;

fn selection<T: Copy>(parts: &[T], test: impl Fn(T) -> bool) -> u32 {
    parts.iter().rev().fold(0, |bits, &part| 2 * bits + u32::from(test(part)))
}

fn selected<T: Copy>(parts: &[T], selection: u32) -> Vec<T> {
    Ones(selection.into()).map(|at| parts[at]).collect()
}

fn check_words<S: Level>(isa: Isa<S>, random: &mut fastrand::Rng) {
    let mut half_zeros =
        || (0..S::WORDS).map(|_| random.u64(..) * u64::from(random.bool())).collect_vec();
    let a = half_zeros();
    let b = half_zeros();
    let x = isa.words(&a);
    let y = isa.words(&b);
    let by = random.u32(..64);
    let kept = random.u32(..1 << S::WORDS);

    let each = |combine: &dyn Fn(u64, u64) -> u64| {
        a.iter().zip(&b).map(|(&a, &b)| combine(a, b)).collect_vec()
    };
    for (vector, expected) in [
        (x & y, each(&|a, b| a & b)),
        (x | y, each(&|a, b| a | b)),
        (x ^ y, each(&|a, b| a ^ b)),
        (x.and_not(y), each(&|a, b| a & !b)),
        (x.add_words(y), each(&u64::wrapping_add)),
        (x.shift_words_left(by), each(&|a, _| a << by)),
        (x.shift_words_right(by), each(&|a, _| a >> by)),
        (x.count_ones_in_words(), each(&|a, _| a.count_ones().into())),
    ] {
        let mut words = vec![0; S::WORDS];
        vector.store_words(&mut words);
        assert_eq!(words, expected);
    }
    assert_eq!(x.shift_words_right(3).sum_of_words(), a.iter().map(|word| word >> 3).sum::<u64>());
    assert_eq!(x.zero_words(), selection(&a, |word| word == 0));
    assert_eq!(x.negative_words(), selection(&a, |word| word >> 63 == 1));
    let mut out = [0; 8];
    x.keep_words(kept, &mut out);
    assert!(out.starts_with(&selected(&a, kept)));

    let packed = Ones(b[0]).enumerate().map(|(to, from)| (a[0] >> from & 1) << to).sum();
    assert_eq!(isa.extract_bits(a[0], b[0]), packed);
    assert_eq!(isa.deposit_bits(packed, b[0]), a[0] & b[0]);
}

fn check_lanes<S: Level>(isa: Isa<S>, random: &mut fastrand::Rng) {
    let mut half_zeros =
        || (0..S::LANES).map(|_| random.u32(..) * u32::from(random.bool())).collect_vec();
    let a = half_zeros();
    let b = half_zeros();
    let x = isa.lanes(&a);
    let y = isa.lanes(&b);
    let by = random.u32(..32);
    let dropped = random.u32(..1 << S::LANES);

    let each = |combine: &dyn Fn(u32, u32) -> u32| {
        a.iter().zip(&b).map(|(&a, &b)| combine(a, b)).collect_vec()
    };
    for (vector, expected) in [
        (x.add_lanes(y), each(&u32::wrapping_add)),
        (x.min_lanes(y), each(&u32::min)),
        (x.negate_lanes(), each(&|a, _| a.wrapping_neg())),
        (x.shift_lanes_left(by), each(&|a, _| a << by)),
        (x.shift_lanes_right(by), each(&|a, _| a >> by)),
        (x.mark_zero_lanes(), each(&|a, _| if a == 0 { !0 } else { 0 })),
    ] {
        let mut lanes = vec![0; S::LANES];
        vector.drop_lanes(0, &mut lanes);
        assert_eq!(lanes, expected);
    }
    assert_eq!(x.shift_lanes_right(4).sum_of_lanes(), a.iter().map(|lane| lane >> 4).sum::<u32>());
    assert_eq!(x.zero_lanes(), selection(&a, |lane| lane == 0));
    let mut out = [0; 16];
    x.drop_lanes(dropped, &mut out);
    assert!(out.starts_with(&selected(&a, !dropped % (1 << S::LANES))));
}

#[test]
fn every_level_agrees_with_plain_numbers() {
    let random = &mut fastrand::Rng::with_seed(1);
    for cpu in Cpu::ALL.repeat(2000) {
        with_widest_isa!(cpu, |isa| {
            check_words(isa, random);
            check_lanes(isa, random);
        });
    }
}

#[test]
fn a_level_is_a_cap() {
    assert!(matches!(Cpu::Portable.best(), AnyIsa::Portable(_)));
    assert_eq!(
        [Cpu::Avx2, Cpu::Avx512].map(|cpu| with_widest_isa!(cpu, |isa| isa.width())),
        [4, 8]
    );
    assert!(!with_isa!(Cpu::Avx2NoPext.best(), |isa| isa.has_pext()));
    #[cfg(target_arch = "x86_64")]
    assert_eq!(matches!(Cpu::Sse4.best(), AnyIsa::Sse4(_)), is_x86_feature_detected!("sse4.2"));
    #[cfg(target_arch = "aarch64")]
    assert!(matches!(Cpu::default().best(), AnyIsa::Neon(_)));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn pext_is_avoided_before_zen_3() {
    let processors = [
        ("AuthenticAMD", 0x17),
        ("HygonGenuine", 0x18),
        ("AuthenticAMD", 0x19),
        ("GenuineIntel", 6),
    ];
    assert_eq!(
        processors.map(|(vendor, family)| x86::is_fast(vendor, family)),
        [false, false, true, true]
    );
}
