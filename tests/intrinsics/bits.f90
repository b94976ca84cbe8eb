! The integer and bit intrinsics at run time, at the ends of their ranges.
program bits
  implicit none
  integer(1) :: small(5) = [-127_1, -3_1, 0_1, 5_1, 127_1]
  integer :: usual(5) = [-huge(1), -7, 0, 12345, huge(1)]
  integer(8) :: wide(5) = [-huge(1_8), -7_8, 0_8, 123456789012_8, huge(1_8)]
  integer :: i, s, to

  do i = 1, 5
    print *, leadz(small(i)), trailz(small(i)), popcnt(small(i)), poppar(small(i)), leadz(wide(i))
    print *, modulo(usual(i), 5), modulo(usual(i), -5), mod(wide(i), 5_8), sign(3, usual(i)), &
         dim(small(i), 0_1), abs(wide(i)), bge(usual(i), 1), blt(small(i), 5_1)
    do s = 0, 8, 4
      print *, ishft(small(i), s), ishft(small(i), -s), ishftc(small(i), -s), shifta(small(i), s)
      print *, shiftl(usual(i), 4*s), shiftr(usual(i), 4*s), ishftc(usual(i), s, 9), &
           ibits(usual(i), s, 24), dshiftl(usual(i), 77, 4*s), dshiftr(usual(i), 77, 4*s)
      print *, ishftc(wide(i), 8*s), ibset(wide(i), 7*s), ibclr(wide(i), 7*s), btest(wide(i), 7*s)
      to = -1
      call mvbits(usual(i), s, 3*s, to, 8 - s)
      print *, to, maskl(4*s), maskr(8*s, 8), merge_bits(usual(i), 255, s)
    end do
  end do
  do s = -3, 3
    print *, 2**s, (-1)**s, (s - 4)**3, 3_8**(10*s)
  end do
end program bits
