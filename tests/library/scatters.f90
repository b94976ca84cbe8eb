! Every combining scatter, and the reductions of HPF_LIBRARY.
! PROCS: 1 3
! FLAGS: -O1 -Werror=replicated
! OUTPUT: sum     14 23 30 | 14 23 30
! OUTPUT: masked  11 23 30
! OUTPUT: product 30 60 30 | 10 20 30 | 1 1 30
! OUTPUT: bits    0 0 30 | 11 23 30 | 8 23 30
! OUTPUT: copy    1 2 30 | 12 21 30
! OUTPUT: logical T F T | T T F | F T F
! OUTPUT: matrix  1 3 2 1 | 1 1 0 0
! OUTPUT: reduced 0 3 1 T
program scatters
  use hpf_library, only: sum_scatter, product_scatter, greatest => maxval_scatter, minval_scatter, &
       iall_scatter, iany_scatter, iparity_scatter, copy_scatter, count_scatter, all_scatter, &
       any_scatter, parity_scatter, iall, iany, iparity, parity
  implicit none
  integer :: a(4), at(4), base(3), from_zero(0:2), rows(4), square(2,2)
  logical :: flags(4), yes(3)
!HPF$ DISTRIBUTE (BLOCK) :: a, at, base, flags, yes, rows
!HPF$ DISTRIBUTE from_zero(CYCLIC)
!HPF$ DISTRIBUTE square(BLOCK,BLOCK)

  a = [1, 2, 3, 1]
  at = [1, 2, 1, 2]
  base = [10, 20, 30]
  from_zero = base
  flags = [.true., .true., .true., .false.]
  yes = .true.
  from_zero = sum_scatter(a, from_zero, at - 1)
  print 1, 'sum    ', sum_scatter(a + 0*at, base, at), from_zero
  print 1, 'masked ', sum_scatter(a, base=base, indx1=at, mask=a < 3)
  print 1, 'product', product_scatter(a, base, at) + [0, 20, 0], greatest(a, base, at), &
       minval_scatter(a, base, at)
  print 1, 'bits   ', iall_scatter(a, base, at), iany_scatter(a, base, at), &
       iparity_scatter(a, base, at)
  print 1, 'copy   ', copy_scatter(a(:2), base, at(:2)), count_scatter(flags, base, at)
  print '(a,*(3l2,:," |"))', 'logical', all_scatter(flags, yes, at), &
       any_scatter(flags, .not. yes, at), parity_scatter(flags, .not. yes, at)
  rows = [1, 1, 2, 2]
  square = 0
  print '(a,*(4(1x,i0),:," |"))', 'matrix ', sum_scatter(a, square, rows, at), &
       count_scatter(at == 1, square, rows, 1)
  print '(a,3(1x,i0),l2)', 'reduced', iall(a), iany(a), iparity(a), parity(flags)
1 format (a,*(3(1x,i0),:," |"))
end program
