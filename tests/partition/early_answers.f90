! ANY and ALL stop once they know, unless their loop does more. Halved subscripts cross zero.
! PROCS: 1 3
! FLAGS: -O1 -Werror=replicated
! DUMP c: rt_load_twice_f64
program early_answers
  implicit none
  real(8) :: a(23,9), fine(-21:21), coarse(-11:11)
  integer :: b(23,9), i, j, hole
  character :: names(23,9)
  logical :: some, all_of
!HPF$ DISTRIBUTE (*,BLOCK) :: a, b, names
!HPF$ DISTRIBUTE (BLOCK) :: fine, coarse

  do hole = 0, 23*9, 23*9/9
    forall (i = 1:23, j = 1:9) a(i,j) = merge(1, 0, i + 23*(j - 1) == hole)
    names = merge('x', 'y', a > 0)
    print *, any(a > 0), all(a == 0), any(names == 'x'), all(names == 'y'), any(a > 0, 2)
    some = .false.
    all_of = .true.
    do j = 1, 9
      do i = 1, 23
        some = some .or. a(i,j) == 0
        all_of = all_of .and. a(i,j) == 0
      end do
    end do
    print *, some, all_of
    do j = 1, 9
      do i = 1, 23
        b(i,j) = i*j + hole
        some = some .or. b(i,j) > 0
      end do
    end do
    print *, some, sum(b)
  end do
  forall (i = -11:11) coarse(i) = i**3
  forall (i = -21:21) fine(i) = coarse(i/2) + 1000*coarse((i + 1)/2)
  print '(8f10.0)', fine
end program early_answers
