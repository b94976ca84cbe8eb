! HPF_LIBRARY on optional and inherited arguments, on sections, and inside partitioned loops.
! PROCS: 1 3
! FLAGS: -O1 -Werror=replicated
! OUTPUT: 1 3 6 10 15 21
! OUTPUT: 0 0 2 2 6 6
! OUTPUT: 1 2 3 4 5 6
! OUTPUT: 6 5 4 3 2 1
! OUTPUT: 1 5 14 30 55 91
! OUTPUT: 6 3 2 3 6 11
! OUTPUT: 6 4 3 3 6 11
! OUTPUT: 3 5 8 14 25 43
! OUTPUT: 21 20 18 15 11 6
! OUTPUT: 2 1 6 5 4 3
! OUTPUT: 4 own
module scanning
  use hpf_library, only: sum_prefix, sort_up, grade_down, sum_suffix, copy_scatter, maxval_prefix
contains
  subroutine show(x, mask, segment, exclusive)
    integer, intent(in) :: x(:)
    logical, intent(in), optional :: mask(:), segment(:), exclusive
    print '(i0,*(1x,i0))', sum_prefix(x, 1, mask, segment, exclusive)
  end subroutine

  pure integer function median(x)
    integer, intent(in) :: x(:)
    integer :: sorted(size(x))
    sorted = sort_up(x)
    median = sorted((size(x) + 1)/2)
  end function
end module

program arguments
  use scanning
  implicit none
  type pair
     integer :: key
     real :: weight
  end type
  integer :: v(6), table(5,6), sums(5,6), i, j
  integer, external :: ilen
  logical :: even(6)
  real(16) :: quads(6)
  type(pair) :: pairs(6)
!HPF$ DISTRIBUTE (BLOCK) :: v, even, quads, pairs
!HPF$ DISTRIBUTE (*,BLOCK) :: table, sums

  v = [(i, i = 1, 6)]
  even = mod(v, 2) == 0
  call show(v)
  call show(v, mask=even, exclusive=.true.)
  call show(v, segment=even)
  print 1, grade_down(v(1:), 1)
  forall (i = 1:5, j = 1:6) table(i,j) = (i - j)**2 + merge(j*j - (1 - j)**2, 2, i == 1)
  call show(table(1,:))
!HPF$ INDEPENDENT
  do j = 1, 6
     v(j) = median([(3 - j)**2 + 2, -j, 100 + table(1,j)])
     sums(:,j) = sort_up(table(:,j))
  end do
  print 1, v
  forall (j = 1:6) sums(:,j) = maxval_prefix(sums(:,j))
  print 1, sums(3,:)
  forall (i = 2:3) table(i,:) = sum_prefix(table(i,:))
  print 1, table(2,:)
  quads = [(i, i = 1, 6)]
  print 1, int(sum_suffix(sort_up(quads(6:1:-1))))
  pairs = [(pair(i, 0.), i = 1, 6)]
  pairs = copy_scatter(pairs, pairs, [2, 1, 6, 5, 4, 3])
  print 1, pairs%key
  print '(i0,a)', ilen('four'), ' own'
1 format (i0,*(1x,i0))
end program

integer function ilen(text)
  character(*) :: text
  ilen = len(text)
end function
